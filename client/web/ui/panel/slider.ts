import { h, setAttribute, setValue } from "../dom";

/** Between a slider's places, from 0 to 1, and their values. */
interface Scale {
  placeOf(number: number): number;
  numberAt(place: number): number;
}

const steps = 500;
/** How far a finger must go sideways before it is not just scrolling, in pixels. */
const sidewaysSlop = 10;
const thumbPixels = 16;

/**
 * The browser moves it for a mouse and for keys. A finger is followed here, since one that only means to scroll must
 * change nothing, and since iOS would take only a finger on the thumb itself.
 */
export class Slider {
  readonly element: HTMLInputElement;
  #scale: Scale | null = null;
  #number = 0;
  /** A finger is "undecided" until it moves sideways or lifts. */
  #holder: "mouse" | "undecided" | "finger" | null = null;

  /** `begin` comes before the values of each drag. */
  constructor(
    label: string,
    begin: () => void,
    private readonly change: (number: number) => void,
  ) {
    const element = h("input", { type: "range", min: "0", max: String(steps), "aria-label": label });
    let startX = 0;
    this.element = element;
    element.oninput = () => (this.#holder === null || this.#holder === "mouse" ? this.#report() : undefined);
    element.onfocus = begin;
    element.onpointerdown = ({ pointerType, clientX }) => {
      this.#holder = element.disabled ? null : pointerType === "mouse" ? "mouse" : "undecided";
      startX = clientX;
      begin();
    };
    element.onpointermove = ({ clientX }) => {
      if (this.#holder === "undecided" && Math.abs(clientX - startX) > sidewaysSlop) this.#holder = "finger";
      if (this.#holder === "finger") this.#moveTo(clientX);
    };
    element.onpointerup = ({ clientX }) => {
      if (this.#holder === "undecided") this.#moveTo(clientX);
      this.#holder = null;
    };
    element.onpointercancel = () => (this.#holder = null);
    // Chromium would take a quick drag for a fling, and swallow the next tap to stop it.
    element.addEventListener("touchmove", (event) => this.#holder === "finger" && event.preventDefault(), {
      passive: false,
    });
  }

  /** The scale stays as it is during a drag. */
  show(number: number, text: string, scale: Scale): void {
    this.#number = number;
    setAttribute(this.element, "aria-valuetext", text);
    if (this.element.disabled) this.#holder = null;
    if (this.#holder) return;
    this.#scale = scale;
    setValue(this.element, String(Math.round(steps * scale.placeOf(number))));
  }

  #moveTo(clientX: number): void {
    const { left, width } = this.element.getBoundingClientRect();
    this.element.valueAsNumber = (steps * (clientX - left - thumbPixels / 2)) / (width - thumbPixels);
    this.#report();
  }

  #report(): void {
    const scale = this.#scale;
    if (!scale) return;
    let step = this.element.valueAsNumber;
    // Many steps may round to one value, so an arrow key goes on to the next that differs.
    const way = this.#holder ? 0 : Math.sign(step - Math.round(steps * scale.placeOf(this.#number)));
    while (way && step > 0 && step < steps && (scale.numberAt(step / steps) - this.#number) * way <= 0) step += way;
    const number = scale.numberAt(step / steps);
    if (number !== this.#number) this.change((this.#number = number));
  }
}
