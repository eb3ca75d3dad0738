// The small parts that the panel and the dialogs are made of.
import { h, type Properties, setText, setValue } from "./dom";

export function button(label: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick: () => void onclick() }, label);
}

const doubleTap = { milliseconds: 500, pixels: 24 };
let lastClick: MouseEvent | undefined;
let isSecondClick = false;

/** Call once. */
export function watchForDoubleTaps(): void {
  const note = (click: MouseEvent): void => {
    const last = lastClick;
    lastClick = click;
    isSecondClick =
      last !== undefined &&
      click.timeStamp < last.timeStamp + doubleTap.milliseconds &&
      Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY) < doubleTap.pixels;
  };
  addEventListener("click", note, { capture: true });
}

/** The second tap of a double one would repeat the deed, or do it to whatever has come under the finger. */
export const unlessDoubleTap = (onclick: () => unknown) => (): unknown => isSecondClick || onclick();

export const singleButton: typeof button = (label, onclick, className) =>
  button(label, unlessDoubleTap(onclick), className);

/** For what cannot be undone: it acts at a second press. */
export function carefulButton(label: string, onclick: () => unknown): HTMLButtonElement {
  const element = singleButton(label, () => {
    if (element.textContent !== label) return onclick();
    setText(element, "Sure?");
    setTimeout(() => setText(element, label), 4000);
  });
  return element;
}

export function labelled(label: string, control: HTMLElement): HTMLLabelElement {
  return h("label", { className: "line" }, h("span", { className: "grow" }, label), control);
}

export const block = (...children: (Node | string)[]): HTMLElement => h("div", {}, ...children);
export const line = (...children: (Node | string)[]): HTMLElement => h("div", { className: "line" }, ...children);
/** A row of a list: a name with a detail below it, and then buttons. */
export const item = (name: string, detail: string, ...buttons: Node[]): HTMLElement =>
  h(
    "li",
    { className: "line" },
    h("span", { className: "grow" }, h("bdi", {}, name), h("small", {}, detail)),
    ...buttons,
  );
export const heading = (text: string): HTMLElement => h("h2", {}, text);
export const note = (text = ""): HTMLElement => h("p", { className: "note" }, text);

/** A key that types no Latin letter acts as the key in its place on a US keyboard. */
export function keyOf({ key, code }: KeyboardEvent): string {
  return (/^[^ -~]$/.test(key) && code.startsWith("Key") ? code.slice(3) : key).toLowerCase();
}

export const isUndo = (event: KeyboardEvent): boolean =>
  (event.ctrlKey || event.metaKey) && !event.shiftKey && keyOf(event) === "z";

/** A box that shows a value of the session until someone types in it. */
export class TypedBox {
  readonly element: HTMLInputElement;
  #isTyping = false;
  #shown = "";

  /** `commit` gets the text at Enter or on leaving the box, and returns false to keep it there. */
  constructor(properties: Properties<HTMLInputElement>, commit: (text: string) => boolean | void) {
    this.element = h("input", { autocomplete: "off", enterKeyHint: "done", "data-shows": "session", ...properties });
    const finish = (): void => {
      if (this.#isTyping) this.#isTyping = commit(this.element.value) === false;
    };
    this.element.oninput = () => (this.#isTyping = true);
    // A box also loses the focus when the page removes, hides or disables it, and when its window is left.
    this.element.onblur = () =>
      queueMicrotask(() => {
        if (document.activeElement === this.element) return;
        if (this.element.offsetParent && !this.element.matches(":disabled")) finish();
        else this.revert();
      });
    this.element.onkeydown = (event) => {
      const takesBack = event.key === "Escape" || (this.#isTyping && isUndo(event));
      if (takesBack) this.revert();
      if (event.key === "Enter") finish();
      if (takesBack && isUndo(event)) event.stopPropagation();
    };
    // The browser's own undo would show a value that the session no longer has.
    this.element.onbeforeinput = ({ inputType }) => !inputType.startsWith("history");
  }

  get isTyping(): boolean {
    return this.#isTyping;
  }

  revert(): void {
    this.#isTyping = false;
    setValue(this.element, this.#shown);
  }

  show(text: string): void {
    this.#shown = text;
    if (this.element.matches(":disabled")) this.#isTyping = false;
    if (!this.#isTyping) setValue(this.element, text);
  }
}

export function swatch(colour: string): HTMLElement {
  const element = h("span", { className: "swatch" });
  element.style.background = colour;
  return element;
}

/** A drawing of one path, which screen readers pass over. */
export function svg(side: number, path: string, className: string): SVGSVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const element = document.createElementNS(namespace, "svg");
  const attributes = { viewBox: `0 0 ${side} ${side}`, class: className, "aria-hidden": "true" };
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);
  return element;
}

/** Has the browser download what a data: URL holds. */
export const saveFile = (download: string, href: string): void => h("a", { href, download }).click();

export function dialog(title: string, id: string, ...children: Node[]): HTMLDialogElement {
  const element: HTMLDialogElement = h(
    "dialog",
    { id, "aria-label": title },
    line(
      h("h2", { className: "grow" }, title),
      button("Close", () => element.close()),
    ),
    ...children,
  );
  return element;
}
