// The small box beside the selected thing, with its values.
import type { Box, Parameter, Thing } from "boids/v1/world";
import { boxRound, Figure } from "../flock/figure";
import type { Change } from "../input/selection";
import type { Member } from "../member";
import { shownNumber, SliderScale, typedNumber } from "../session/quantities";
import { deedOf, type Does, readingOf, zoneKey } from "../session/zones";
import { capitalised, rounded, sentence } from "../words";
import { type Component, h, setOptions, setText } from "./dom";
import { iconButton } from "./icons";
import { Slider } from "./panel/slider";
import { placeBeside } from "./placement";
import { swatch, TypedBox } from "./widgets";
import { deedOptions } from "./zone_bar";

/** A number of a thing. */
interface Quantity {
  /** It has the range, and perhaps a slider. */
  parameter: Parameter;
  value: number;
  set(value: number, gesture?: string): void;
}

const field = (label: string, control: HTMLElement): HTMLElement =>
  h("label", { className: "field" }, h("small", {}, label), control);

class NumberField {
  readonly element: HTMLElement;
  readonly #box: TypedBox;
  readonly #slider: Slider;
  #quantity: Quantity | null = null;

  constructor(
    private readonly member: Member,
    private readonly name: string,
    complain: (text: string) => void,
  ) {
    const label = capitalised(name);
    let gesture = "";
    this.#box = new TypedBox({ id: `thing-${name}` }, (typed) => {
      const number = typed.trim() && this.#quantity ? typedNumber(this.#parameter, typed) : "";
      complain(typeof number === "string" ? number : "");
      if (typeof number === "number") this.#quantity!.set(number);
    });
    this.#slider = new Slider(
      `${label}, as a slider`,
      () => (gesture = member.session.newGesture()),
      (number) => (this.#box.revert(), this.#quantity?.set(number, gesture)),
    );
    this.element = h("div", { className: "quantity" }, field(label, this.#box.element), this.#slider.element);
  }

  get #parameter(): Parameter {
    return { ...this.#quantity!.parameter, key: this.name };
  }

  show(quantity: Quantity | null, isOfAnotherThing: boolean): void {
    this.#quantity = quantity;
    this.element.hidden = !quantity;
    if (isOfAnotherThing) this.#box.revert();
    if (!quantity) return;
    const { parameter, value } = quantity;
    const text = shownNumber(parameter, rounded(value, 4));
    // A phone's keypad for numbers has no minus sign.
    this.#box.element.inputMode = parameter.min < 0 ? "text" : "decimal";
    this.#box.show(text);
    this.#slider.element.hidden = !parameter.slider;
    this.element.classList.toggle("wide", Boolean(parameter.slider));
    if (parameter.slider)
      this.#slider.show(value, text, new SliderScale(parameter, this.member.session.replica!.sliderOf(parameter)));
  }
}

export class ThingBox implements Component {
  readonly element: HTMLElement;
  readonly #swatch = swatch("");
  readonly #title = h("strong", { id: "thing-name" });
  readonly #counts = h("small", { id: "thing-counts" });
  readonly #reason = h("p", { id: "thing-reason", className: "refusal", role: "status" });
  readonly #does = h("select", { id: "thing-does" });
  readonly #species = h("select", { id: "thing-species" });
  readonly #choices = [field("Does", this.#does), field("Species", this.#species)];
  readonly #numbers: Record<"radius" | "thickness" | "strength" | "rate", NumberField>;
  readonly #controls: HTMLFieldSetElement;
  #shownId = 0;
  #mistake = "";
  #place: Box | null = null;

  /** It keeps below the `notices`. */
  constructor(
    private readonly member: Member,
    private readonly notices: HTMLElement,
  ) {
    const number = (name: string): NumberField => new NumberField(member, name, (text) => (this.#mistake = text));
    this.#numbers = {
      radius: number("radius"),
      thickness: number("thickness"),
      strength: number("strength"),
      rate: number("rate"),
    };
    this.#does.onchange = () => void this.#change({ does: this.#does.value as Does });
    this.#species.onchange = () => void this.#change({ species: this.#species.value });
    const remove = iconButton("delete", "Delete", "Remove it (Delete)", () => member.tools.selection.remove());
    this.#controls = h(
      "fieldset",
      {},
      h("div", { className: "heading" }, this.#swatch, h("div", {}, this.#title, this.#counts)),
      remove,
      ...this.#choices,
      ...Object.values(this.#numbers).map((each) => each.element),
    );
    const properties = { id: "thing", className: "card", role: "group", "aria-label": "The selected thing" };
    this.element = h("div", properties, this.#controls, this.#reason);
  }

  update(): void {
    const { tools, session, snapshot } = this.member;
    const thing = tools.tool === "move" && !tools.isDraggingThing ? tools.selection.thing : null;
    const isAnother = (thing?.id ?? 0) !== this.#shownId;
    this.#shownId = thing?.id ?? 0;
    this.element.hidden = !thing;
    if (isAnother) [this.#mistake, this.#place] = ["", null];
    if (!thing) return;
    const replica = session.replica!;
    const { zone } = thing;
    const reading = readingOf(snapshot?.readings, thing);
    const [inside, entered] = [reading?.inside, reading?.entered].map((each) => Number(each ?? 0).toLocaleString("en"));
    setText(this.#title, zone?.name ?? capitalised(replica.traitsOf(thing.kind).name));
    setText(this.#counts, zone ? `${inside} in, ${entered} entered` : "");
    this.#swatch.hidden = !zone;
    this.#controls.disabled = session.whyNot("edits") !== "";
    setText(this.#reason, session.whyNot("edits") || (zone && session.whyNot("rules")) || this.#mistake);

    this.#choices[0].hidden = !zone;
    this.#choices[1].hidden = !zone || (replica.speciesNames.length < 2 && !zone.species);
    if (zone) {
      this.#swatch.style.background = deedOf(zone.does).colour;
      const names = new Set([...replica.speciesNames, zone.species].filter(Boolean));
      setOptions(this.#does, deedOptions, zone.does);
      setOptions(this.#species, [["", "All"], ...names], zone.species);
    }
    const { radius, thickness, strength, rate } = this.#numbers;
    // A zone's strength and rate are settings, so the lock on the rules holds for them.
    for (const input of [strength, rate].flatMap((each) => [...each.element.querySelectorAll("input")]))
      input.disabled = Boolean(zone && session.whyNot("rules"));
    radius.show(thing.to ? null : this.#size(thing, 1), isAnother);
    thickness.show(thing.to ? this.#size(thing, 2) : null, isAnother);
    strength.show(zone ? this.#setting(thing, "zone.strength") : this.#pull(thing), isAnother);
    rate.show(zone?.does === "DOES_EMIT" ? this.#setting(thing, "zone.rate") : null, isAnother);
    this.#moveBeside(thing);
  }

  async #change(change: Change, gesture?: string): Promise<void> {
    const { selection } = this.member.tools;
    this.#mistake = "";
    const { error } = selection.thing ? await selection.change(change, gesture) : {};
    if (error) this.#mistake = sentence(error.message);
  }

  /** The server knows how large each kind may be, and says so. */
  #size(thing: Thing, shownFactor: number): Quantity | null {
    if (thing.radius === undefined || Figure.of(thing).isOutline) return null;
    const parameter = { type: "TYPE_REAL", min: 0, max: 1e6, shownFactor, shownUnit: "" } as Parameter;
    return { parameter, value: thing.radius, set: (radius) => void this.#change({ radius }) };
  }

  #pull({ kind, strength: value }: Thing): Quantity | null {
    const replica = this.member.session.replica!;
    const parameter = replica.parameterOf(`${replica.traitsOf(kind).name}.strength`);
    if (!parameter || value === undefined) return null;
    return { parameter, value, set: (strength, gesture) => void this.#change({ strength }, gesture) };
  }

  #setting({ zone }: Thing, name: string): Quantity | null {
    const { rules, session } = this.member;
    const parameter = session.replica!.zoneParameters.find((each) => each.key === name)!;
    const key = zoneKey(name, zone!);
    const value = (rules.value(key) ?? parameter.defaultValue!).number!;
    return { parameter, value, set: (number, gesture) => rules.edit(key, { number }, gesture) };
  }

  /** It does not chase what flies, nor leave a hand that is using it. */
  #moveBeside(thing: Thing): void {
    const { element, notices } = this;
    const { tools, camera, session } = this.member;
    const { frame = [], handles = [] } = tools.selectionMarks ?? {};
    const { width, height } = element.parentElement!.getBoundingClientRect();
    const top = notices.offsetHeight && notices.offsetTop + notices.offsetHeight;
    const room = { left: 0, top, width, height: height - top };
    element.style.maxHeight = `${room.height}px`;
    const size = { width: element.offsetWidth, height: element.offsetHeight };
    const isInUse = element.matches(":active") || element.querySelector("input:focus") !== null;
    const stays = this.#place && (isInUse || session.replica!.traitsOf(thing.kind).moves);
    const subject = boxRound(frame.length ? frame : [camera.projection.centre]);
    this.#place = placeBeside(subject, handles, size, room, this.#place, Boolean(stays));
    element.style.translate = `${Math.round(this.#place.left)}px ${Math.round(this.#place.top)}px`;
  }
}
