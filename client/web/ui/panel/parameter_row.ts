// The controls for one parameter: of every species, or of one.
import type { Parameter, Value } from "boids/v1/world";
import type { Member } from "../../member";
import { isNumber, nameOf, shownNumber, shownRange, SliderScale, typedNumber } from "../../session/quantities";
import { keyFor } from "../../session/replica";
import { scenarioValues } from "../../session/scenario_values";
import { type Component, h, setAttribute, setOptions, setText, setValue } from "../dom";
import { line, note, TypedBox } from "../widgets";
import { icon } from "../icons";
import { Slider } from "./slider";

interface Control {
  inputs: (HTMLInputElement | HTMLSelectElement)[];
  show(value: Value): void;
  box?: TypedBox;
}

const isSame = (a?: Value, b?: Value): boolean => a?.number === b?.number && a?.flag === b?.flag && a?.text === b?.text;

export class ParameterRow implements Component {
  readonly element: HTMLElement;
  readonly #key: string;
  readonly #label: string;
  readonly #control: Control;
  readonly #wayBack: HTMLButtonElement;
  readonly #mistake = h("p", { className: "refusal", role: "alert" });
  #gesture: string | undefined;

  constructor(
    private readonly member: Member,
    private readonly parameter: Parameter,
    private readonly species: string,
  ) {
    this.#key = keyFor(parameter.key, species);
    this.#label = nameOf(parameter) + (species && `, ${species}`);
    this.#control = isNumber(parameter) ? this.#numberControl() : this.#otherControl();
    const range = isNumber(parameter) ? ` From ${shownRange(parameter)}.` : "";
    const fileUnit = parameter.unit !== parameter.shownUnit ? `, in ${parameter.unit}` : "";
    const help = note(`${parameter.help}${range} In files and formulas it is ${parameter.key}${fileUnit}.`);
    const unit = parameter.key.endsWith("count") ? "" : parameter.shownUnit;
    const name = h(
      "button",
      { className: "name grow", title: parameter.help, "aria-expanded": "false" },
      this.#label,
      " ",
      h("small", {}, unit),
    );
    help.hidden = true;
    name.onclick = () => setAttribute(name, "aria-expanded", !(help.hidden = !help.hidden));
    const wayBack = `Back to the scenario's value: ${this.#label}`;
    this.#wayBack = h("button", { className: "back", title: wayBack, "aria-label": wayBack }, icon("undo"));
    this.#wayBack.onclick = () => {
      const gesture = this.#begin();
      for (const [key, value] of this.#changedSinceScenario()) member.rules.edit(key, value, gesture);
    };
    const [first, ...others] = this.#control.inputs;
    this.element = h(
      "div",
      { className: "rule", "data-key": this.#key },
      line(name, this.#wayBack, first),
      ...others,
      this.#mistake,
      help,
    );
  }

  get isTyping(): boolean {
    const { box } = this.#control;
    return box !== undefined && box.isTyping && document.activeElement === box.element;
  }

  update(): void {
    const { session, rules } = this.member;
    const value = rules.value(this.#key);
    const { switchKey } = this.parameter;
    const isBarred = session.whyNot("rules") !== "";
    for (const input of [...this.#control.inputs, this.#wayBack]) input.disabled = isBarred;
    if (value) this.#control.show(value);
    else if (isBarred) this.#control.box?.revert();
    this.#wayBack.hidden = !this.#changedSinceScenario().length;
    this.element.classList.toggle(
      "off",
      Boolean(switchKey) && rules.value(keyFor(switchKey, this.species))?.flag === false,
    );
  }

  #changedSinceScenario(): [string, Value][] {
    const { session, rules } = this.member;
    return [...scenarioValues(session.replica!, this.parameter, this.species)].filter(
      ([key, value]) => !isSame(value, rules.value(key)),
    );
  }

  #begin(): string {
    return (this.#gesture = this.member.session.newGesture());
  }

  #edit(value: Value, gesture?: string): void {
    this.member.rules.edit(this.#key, value, gesture);
    this.member.noteChange();
  }

  #numberControl(): Control {
    const { parameter } = this;
    // A phone's keypad for numbers has no minus sign.
    const box = new TypedBox(
      { className: "number", inputMode: parameter.min < 0 ? "text" : "decimal", "aria-label": this.#label },
      (typed) => {
        const number = typedNumber(parameter, typed);
        if (typeof number === "number") this.#edit({ number });
        else if (typed.trim()) setText(this.#mistake, number);
        return typeof number === "number" || !typed.trim();
      },
    );
    const slider = new Slider(
      this.#label,
      () => this.#begin(),
      (number) => {
        box.revert();
        this.#edit({ number }, this.#gesture);
      },
    );
    return {
      box,
      inputs: [box.element, slider.element],
      show: ({ number = 0 }) => {
        const scale = new SliderScale(parameter, this.member.session.replica!.sliderOf(parameter));
        const text = shownNumber(parameter, number);
        slider.show(number, `${text} ${parameter.shownUnit}`.trim(), scale);
        box.show(text);
        if (!box.isTyping) setText(this.#mistake, "");
      },
    };
  }

  #otherControl(): Control {
    const { type, choices } = this.parameter;
    if (type === "TYPE_CHOICE") {
      const select = h("select", { "aria-label": this.#label, onchange: () => this.#edit({ text: select.value }) });
      return { inputs: [select], show: ({ text = "" }) => setOptions(select, choices, text) };
    }
    const input = h("input", { type: type === "TYPE_FLAG" ? "checkbox" : "color", "aria-label": this.#label });
    input.onclick = () => void this.#begin();
    input.oninput = () =>
      this.#edit(type === "TYPE_FLAG" ? { flag: input.checked } : { text: input.value }, this.#gesture);
    return {
      inputs: [input],
      show: ({ flag, text }) => (text ? setValue(input, text) : (input.checked = flag ?? false)),
    };
  }
}
