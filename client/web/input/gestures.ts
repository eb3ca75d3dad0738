// Turns a mouse's buttons, or fingers, into what they mean: using the tool, or moving the view.
import { gap, type Pixel } from "../view/projection";

export interface GestureListener {
  /** The main button or a first finger is down. release() or abort() follows. */
  press(pixel: Pixel, isTouch: boolean): void;
  /** Only once it has gone further than a tap does. */
  drag(pixel: Pixel): void;
  release(): void;
  /** It was the start of a pinch, or the system took it over. */
  abort(): void;
  /** Null once the pointer has left, or the finger has lifted. */
  point(pixel: Pixel | null): void;
  /** A click with another button. */
  secondaryTap(pixel: Pixel): void;
  /** Another button's drag, or that of several fingers. `pans` asks not to orbit. */
  look(pixels: Pixel, pans: boolean): void;
  zoom(factor: number, pixel: Pixel): void;
}

export interface Pointer {
  id: number;
  pixel: Pixel;
  isTouch: boolean;
  button: number;
  shift: boolean;
}

/** How far a tap may wander, in pixels. */
const slop = { mouse: 5, touch: 12 };

function middleOf(pixels: Pixel[]): Pixel {
  const mean = (axis: "x" | "y"): number => pixels.reduce((sum, each) => sum + each[axis], 0) / pixels.length;
  return { x: mean("x"), y: mean("y") };
}

export class Gestures {
  #down = new Map<number, Pixel>();
  #kind: "tool" | "secondary" | "fingers" = "tool";
  #start: Pixel = { x: 0, y: 0 };
  #isDrag = false;

  constructor(private readonly listener: GestureListener) {}

  down({ id, pixel, isTouch, button }: Pointer): void {
    this.#down.set(id, pixel);
    if (this.#down.size > 1) {
      if (this.#kind === "tool") this.listener.abort();
      this.#kind = "fingers"; // Until the last one lifts.
      return this.listener.point(null);
    }
    [this.#kind, this.#start, this.#isDrag] = [button === 0 ? "tool" : "secondary", pixel, false];
    this.listener.point(pixel);
    if (this.#kind === "tool") this.listener.press(pixel, isTouch);
  }

  move({ id, pixel, isTouch, shift }: Pointer): void {
    const before = [...this.#down.values()];
    if (!this.#down.has(id)) return before.length ? undefined : this.listener.point(pixel);
    if (this.#kind === "fingers") return this.#pinch(before, [...this.#down.set(id, pixel).values()]);
    this.listener.point(pixel);
    this.#isDrag ||= gap(pixel, this.#start) > (isTouch ? slop.touch : slop.mouse);
    if (!this.#isDrag) return;
    this.#down.set(id, pixel);
    if (this.#kind === "tool") this.listener.drag(pixel);
    else this.listener.look({ x: pixel.x - before[0].x, y: pixel.y - before[0].y }, shift);
  }

  up({ id, pixel, isTouch }: Pointer): void {
    if (!this.#down.delete(id)) return;
    if (this.#kind === "tool") this.listener.release();
    if (this.#kind === "secondary" && !this.#isDrag) this.listener.secondaryTap(pixel);
    if (isTouch) this.listener.point(null);
  }

  cancel(id: number): void {
    if (this.#down.delete(id) && this.#kind === "tool") this.listener.abort();
    this.listener.point(null);
  }

  #pinch(before: Pixel[], after: Pixel[]): void {
    const [from, to] = [middleOf(before), middleOf(after)];
    this.listener.look({ x: to.x - from.x, y: to.y - from.y }, after.length > 2);
    if (after.length === 2) this.listener.zoom((gap(after[0], after[1]) + 1) / (gap(before[0], before[1]) + 1), to);
  }
}

export function pixelIn(element: HTMLElement, { clientX, clientY }: MouseEvent): Pixel {
  const { left, top } = element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** The box that has the keyboard. On a phone, a tap beside it puts the keyboard away. */
export const focusedBox = (): HTMLElement | null =>
  document.querySelector("textarea:focus, input:focus:not([type=range], [type=checkbox], [type=color])");

/** Keeps the browser from acting on what is done on the element. */
export function claimTouches(element: HTMLElement): void {
  // Chromium would take a quick drag for a fling, and swallow the next tap on a button to stop it.
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  // The click that follows a tap would press whatever the tap has brought under the finger.
  element.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  element.oncontextmenu = () => false;
}

export function listenForGestures(element: HTMLElement, listener: GestureListener): void {
  const gestures = new Gestures(listener);
  const pointerOf = (event: PointerEvent): Pointer => ({
    id: event.pointerId,
    pixel: pixelIn(element, event),
    isTouch: event.pointerType !== "mouse",
    button: event.button,
    shift: event.shiftKey,
  });
  element.onpointerdown = (event) => {
    const box = focusedBox();
    if (box && event.pointerType !== "mouse") return box.blur();
    element.setPointerCapture(event.pointerId);
    gestures.down(pointerOf(event));
  };
  element.onpointermove = (event) => gestures.move(pointerOf(event));
  element.onpointerup = (event) => gestures.up(pointerOf(event));
  element.onpointercancel = element.onpointerleave = (event) => gestures.cancel(event.pointerId);
  claimTouches(element);
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a trackpad comes as a wheel with Ctrl, in small steps.
      listener.zoom(1.002 ** -(event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1)), pixelIn(element, event));
    },
    { passive: false },
  );
}
