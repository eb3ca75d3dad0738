// A control for each parameter that the server describes.

/** Text only ever goes in as text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function slider({ type, min, max, usualMax, unit }, edit) {
  const top = usualMax || max;
  const bottom = Math.max(min, -top);
  const step = type === "TYPE_INTEGER" ? 1 : "any";
  const input = element("input", { type: "range", step, min: bottom, max: top });
  const output = element("output");
  const say = (number) => {
    output.textContent = `${Number(number.toPrecision(step === 1 ? 9 : 4))} ${unit}`;
  };
  input.oninput = () => {
    const number = step === 1 ? input.valueAsNumber : Number(input.valueAsNumber.toPrecision(3));
    say(number);
    edit({ number: Math.min(Math.max(number, min), max) });
  };
  const show = (value) => {
    if (!value) output.textContent = "by species";
    else say(input.value = value.number);
  };
  return { input, parts: [output, input], show };
}

function control(parameter, edit) {
  if (parameter.type === "TYPE_REAL" || parameter.type === "TYPE_INTEGER") return slider(parameter, edit);
  if (parameter.type === "TYPE_FLAG") {
    const input = element("input", { type: "checkbox", onchange: () => edit({ flag: input.checked }) });
    return { input, parts: [input], show: (value) => Object.assign(input, { checked: value?.flag, indeterminate: !value }) };
  }
  if (parameter.type !== "TYPE_CHOICE") return null;
  const options = parameter.choices.map((choice) => element("option", {}, choice));
  const input = element("select", { onchange: () => edit({ text: input.value }) }, ...options);
  return { input, parts: [input], show: (value) => { input.value = value?.text ?? ""; } };
}

export class Rules {
  #controls = new Map();
  #unsent = new Map();
  #unanswered = new Map();
  #held = null;
  #touchedAt = null;

  /** `ask` sends a request, and resolves once it is answered. */
  constructor(box, connection, ask) {
    Object.assign(this, { box, connection, ask });
    const groups = new Map();
    for (const parameter of connection.state.parameters) {
      const { key, group, help } = parameter;
      const made = control(parameter, (value) => this.#edit(key, value));
      if (!made) continue;
      if (!groups.has(group)) groups.set(group, element("details", { open: groups.size < 2 }, element("summary", {}, group)));
      groups.get(group).append(element("label", { className: "row", title: help }, key.replace(/[._]/g, " "), ...made.parts));
      made.input.name = key;
      if (made.input.type === "range") this.#follow(made.input);
      this.#controls.set(key, made);
    }
    box.replaceChildren(...groups.values());
  }

  /** A finger on a slider may only mean to scroll, so it changes nothing until it moves sideways or lifts. */
  #follow(input) {
    const mean = () => {
      const wasUndecided = this.#touchedAt !== null;
      this.#touchedAt = null;
      if (wasUndecided) input.oninput();
    };
    input.onpointerdown = ({ pointerType, clientX }) => {
      [this.#held, this.#touchedAt] = [input.name, pointerType === "touch" ? clientX : null];
    };
    input.onpointermove = ({ clientX }) => Math.abs(clientX - this.#touchedAt) > 10 && mean();
    input.onpointerup = () => {
      mean();
      this.#held = null;
    };
    input.onpointercancel = () => {
      this.#held = this.#touchedAt = null;
      this.show();
    };
  }

  /** Shows the server's values, except under a finger or where our own edit is on its way. */
  show() {
    this.box.disabled = !this.connection.mayChangeRules;
    for (const [key, { show }] of this.#controls) {
      const isOurs = key === this.#held || this.#unsent.has(key) || this.#unanswered.has(key);
      if (!isOurs) show(this.connection.state.settings.get(key));
    }
  }

  /** One request at a time, with the newest values, and at most twenty a second. */
  async #edit(key, value) {
    if (this.#touchedAt !== null) return;
    this.#unsent.set(key, value);
    if (this.#unanswered.size) return;
    while (this.#unsent.size) {
      [this.#unanswered, this.#unsent] = [this.#unsent, new Map()];
      const settings = [...this.#unanswered].map((pair) => ({ key: pair[0], value: pair[1] }));
      await Promise.all([this.ask({ set: { settings } }), new Promise((resolve) => setTimeout(resolve, 50))]);
    }
    this.#unanswered.clear();
    this.show();
  }
}
