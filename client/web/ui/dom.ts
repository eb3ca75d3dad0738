// Making elements, and keeping them up to date. Text only ever goes in as text.

type Tags = HTMLElementTagNameMap;
type Properties<Element> = Partial<Element> & { role?: string } & Record<`${"aria" | "data"}-${string}`, string>;

export function h<Tag extends keyof Tags>(
  tag: Tag,
  properties: Properties<Tags[Tag]> = {} as never,
  ...children: (Node | string)[]
): Tags[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "role" || name.includes("-")) element.setAttribute(name, value as string);
    else Object.assign(element, { [name]: value });
  }
  element.append(...children);
  return element;
}

/** Something that shows part of the state. update() is called often, so it must leave alone what has not changed. */
export interface Component {
  element: HTMLElement;
  update(): void;
}

export function button(label: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick: () => void onclick() }, label);
}

/** For what cannot be undone: it acts at the second press. */
export function carefulButton(label: string, onclick: () => unknown): HTMLButtonElement {
  const element = button(label, () => {
    if (element.textContent !== label) return onclick();
    setText(element, "Sure?");
    setTimeout(() => setText(element, label), 4000);
  });
  return element;
}

export function labelled(label: string, control: HTMLElement): HTMLLabelElement {
  return h("label", { className: "line" }, h("span", { className: "grow" }, label), control);
}

export const line = (...children: (Node | string)[]): HTMLElement => h("div", { className: "line" }, ...children);
export const heading = (text: string): HTMLElement => h("h2", {}, text);
export const note = (text = ""): HTMLElement => h("p", { className: "note" }, text);

export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element: Element, name: string, value: string | boolean): void {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

export function setValue(control: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement, value: string): void {
  if (control.value !== value) control.value = value;
}

/** Each option is a value, or a value and its label. */
export function setOptions(select: HTMLSelectElement, options: (string | string[])[], chosen: string): void {
  const pairs = options.map((each) => (typeof each === "string" ? [each, each] : each));
  if (JSON.stringify(pairs) !== JSON.stringify([...select.options].map(({ value, text }) => [value, text])))
    select.replaceChildren(...pairs.map(([value, label]) => h("option", { value }, label)));
  setValue(select, chosen);
}

/** Those that stay are not moved, so they keep the focus and any drag. */
export function setChildren(parent: HTMLElement, children: HTMLElement[]): void {
  const wanted = new Set<Element>(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach(
    (child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null),
  );
}

/** Shows a row for each item. A row is made again only when its item's key changes. */
export function rowsIn<Item>(
  parent: HTMLElement,
  make: (item: Item) => HTMLElement,
  keyOf: (item: Item) => unknown = JSON.stringify,
) {
  let rows = new Map<unknown, HTMLElement>();
  return (items: Item[]): void => {
    rows = new Map(items.map((item) => [keyOf(item), rows.get(keyOf(item)) ?? make(item)]));
    setChildren(parent, [...rows.values()]);
  };
}

/** A box that shows a value of the session until someone types in it. */
export class TypedBox {
  readonly element: HTMLInputElement;
  #isTyping = false;

  /** `commit` gets the text at Enter or on leaving the box, and returns false to keep it there. */
  constructor(properties: Properties<HTMLInputElement>, commit: (text: string) => boolean | void) {
    this.element = h("input", { autocomplete: "off", enterKeyHint: "done", ...properties });
    const finish = (): void => {
      if (this.#isTyping) this.#isTyping = commit(this.element.value) === false;
    };
    this.element.oninput = () => (this.#isTyping = true);
    this.element.onblur = finish;
    this.element.onkeydown = ({ key }) => (key === "Escape" ? this.revert() : key === "Enter" ? finish() : undefined);
  }

  get isTyping(): boolean {
    return this.#isTyping;
  }

  revert(): void {
    this.#isTyping = false;
  }

  show(text: string): void {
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
  for (const [name, value] of [
    ["viewBox", `0 0 ${side} ${side}`],
    ["class", className],
    ["aria-hidden", "true"],
  ])
    element.setAttribute(name, value);
  element.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);
  return element;
}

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
