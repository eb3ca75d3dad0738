// The Formulas tab: an editor for rules of the member's own. See docs/formulas.md.
import type { FormulaHelp } from "boids/v1/requests";
import type { Refusal } from "../../session/messages";
import { keyFor } from "../../session/replica";
import type { Session } from "../../session/session";
import { handOver } from "../../session/storage";
import { sentence } from "../../words";
import { type Component, h, setOptions, setText, setValue } from "../dom";
import { block, button, isUndo, line, note, singleButton } from "../widgets";

export class FormulasTab implements Component {
  readonly #reason = h("p", { className: "refusal" });
  readonly #which = h("select", { id: "formula-key", className: "grow", "aria-label": "Which formula" });
  readonly #species = h("select", { id: "formula-species", className: "grow", "aria-label": "Whose formula" });
  readonly #help = note();
  readonly #box = h("textarea", {
    id: "formula",
    rows: 4,
    spellcheck: false,
    autocapitalize: "off",
    "aria-label": "The formula",
  });
  readonly #mistake = h("div", { id: "formula-mistake", role: "alert" });
  readonly #state = h("p", { id: "formula-state", className: "note" });
  readonly #apply = button("Apply", () => this.#send(), "accent");
  readonly #revert = singleButton("Revert", () => this.#stepBack());
  readonly #theirs = h("pre", { id: "formula-in-force" });
  readonly #examples = h("select", { id: "examples", className: "grow", "aria-label": "Examples" });
  readonly #words = h("div", { className: "words" });
  readonly element = block(
    this.#reason,
    line(this.#which, this.#species),
    this.#box,
    this.#mistake,
    line(this.#apply, this.#revert, this.#examples),
    this.#state,
    this.#theirs,
    this.#help,
    h("details", {}, h("summary", {}, "Names and functions"), this.#words),
  );
  /** By key, what has been typed and is not in force. It outlasts others' changes, and a reload. */
  #drafts: Map<string, string> = new Map(
    JSON.parse(handOver("drafts", () => JSON.stringify([...this.#drafts])) || "[]") as [string, string][],
  );
  /** By key, what had been typed when an example took its place. */
  #replaced = new Map<string, string>();
  /** By key, what Revert last discarded. */
  #reverted = new Map<string, string>();
  /** What was last shown: the key, and its formula in force. */
  #shown = { key: "", inForce: "" };
  #known: FormulaHelp | undefined;
  #isAsking = false;

  constructor(private readonly session: Session) {
    this.element.tabIndex = -1;
    this.#box.setAttribute("autocorrect", "off");
    this.#box.oninput = () => this.#setDraft(this.#box.value);
    this.#box.onkeydown = ({ key, ctrlKey, metaKey }) =>
      key === "Enter" && (ctrlKey || metaKey) ? this.#apply.click() : undefined;
    this.#which.onchange = this.#species.onchange = () => this.#mistake.replaceChildren();
    this.#examples.onchange = () => {
      const example = this.#known?.examples.find((each) => each.title === this.#examples.value);
      if (!example) return;
      this.#which.value = example.key;
      const typed = this.#drafts.get(this.#key);
      if (typed && !this.#isExample(typed)) this.#replaced.set(this.#key, typed);
      this.#setDraft(example.formula);
    };
    this.element.onkeydown = (event) => {
      const undoesExample = this.#replaced.has(this.#key) && this.#isExample(this.#box.value);
      const undoesRevert = this.#reverted.has(this.#key) && !this.#drafts.has(this.#key);
      if (!isUndo(event) || !(undoesExample || undoesRevert)) return;
      event.preventDefault();
      event.stopPropagation();
      if (undoesExample) this.#stepBack();
      else this.#setDraft(this.#reverted.get(this.#key)!);
    };
  }

  update(): void {
    const { session } = this;
    const { parameters, settings, speciesNames: names } = session.replica!;
    const formulas = parameters.filter((each) => each.type === "TYPE_FORMULA");
    const chosen = formulas.find((each) => each.key === this.#which.value) ?? formulas[0];
    if (!this.#known && !this.#isAsking && session.isOnline) void this.#askForHelp();
    // Where the species differ, there is no one formula to show, and applying one would overwrite them all.
    // But what has been typed for all of them stays in sight.
    const hasAll = settings.has(chosen.key) || this.#drafts.has(chosen.key);
    const owners = hasAll ? [["", "All species"], ...names] : names;
    const ownerBefore = this.#species.value;
    const owner =
      names.length > 1 && names.includes(this.#species.value) ? this.#species.value : hasAll ? "" : names[0];
    const isSet = (key: string): boolean => Boolean(settings.get(keyFor(key, owner))?.text);
    setOptions(
      this.#which,
      formulas.map(({ key }) => [key, key.replace("formula.", "") + (isSet(key) ? " (in force)" : "")]),
      chosen.key,
    );
    setOptions(this.#species, owners, owner);
    setOptions(this.#examples, [["", "Examples"], ...(this.#known?.examples.map((each) => each.title) ?? [])], "");
    this.#species.hidden = names.length < 2;
    const inForce = settings.get(this.#key)?.text ?? "";
    if (ownerBefore && ownerBefore !== owner) this.#moveDraft(keyFor(chosen.key, ownerBefore));
    // A draft ends when it says nothing new, and an empty one when someone sets another formula.
    const draft = this.#drafts.get(this.#key);
    const isOvertaken = this.#shown.key === this.#key && this.#shown.inForce !== inForce;
    if (draft === inForce || (isOvertaken && !draft?.trim())) this.#drafts.delete(this.#key);
    this.#shown = { key: this.#key, inForce };
    const text = this.#drafts.get(this.#key) ?? inForce;
    setText(this.#theirs, text !== inForce && inForce ? `In force: ${inForce}` : "");
    setValue(this.#box, text);
    setText(this.#help, chosen.help);
    setText(
      this.#state,
      text !== inForce
        ? `This is not in force until you apply it.${this.#replaced.has(this.#key) ? " Revert brings back what you had typed." : ""}`
        : text
          ? "This is in force."
          : "There is no formula yet. Type one, or pick an example.",
    );
    setText(this.#reason, session.whyNot("rules"));
    this.#apply.disabled = session.whyNot("rules") !== "";
    this.#revert.disabled = text === inForce && !this.#replaced.has(this.#key);
  }

  get #key(): string {
    return keyFor(this.#which.value, this.#species.value);
  }

  #isExample(text: string): boolean {
    return this.#known?.examples.some((each) => each.formula === text) ?? false;
  }

  /** To what an example replaced, or else to the formula in force. */
  #stepBack(): void {
    const discarded = this.#box.value;
    this.#setDraft(this.#replaced.get(this.#key) ?? null);
    if (this.#replaced.delete(this.#key)) return;
    this.#reverted.set(this.#key, discarded);
    // The button is about to be disabled, and Ctrl+Z must still come here.
    this.element.focus();
  }

  /** For when its species has gone. */
  #moveDraft(from: string): void {
    const draft = this.#drafts.get(from);
    if (draft) this.#drafts.set(this.#key, draft);
    this.#drafts.delete(from);
  }

  #setDraft(text: string | null): void {
    if (text === null) this.#drafts.delete(this.#key);
    else this.#drafts.set(this.#key, text);
    this.#reverted.delete(this.#key);
    this.#mistake.replaceChildren();
  }

  async #send(): Promise<void> {
    const [key, text] = [this.#key, this.#box.value];
    const { error } = await this.session.askQuietly({ set: { settings: [{ key, value: { text } }] } });
    if (!error && this.#drafts.get(key) === text) this.#drafts.delete(key);
    if (error && key === this.#key) this.#showMistake(text, error);
  }

  #showMistake(text: string, { message, place }: Refusal): void {
    this.#mistake.replaceChildren(h("p", { className: "refusal" }, sentence(message)));
    if (!place) return;
    const letters = [...(text.split("\n")[place.line - 1] ?? "")];
    const [start, end] = [place.column - 1, place.column - 1 + Math.max(place.length, 1)];
    const part = (from: number, to?: number): string => letters.slice(from, to).join("");
    this.#mistake.prepend(h("pre", {}, part(0, start), h("mark", {}, part(start, end) || " "), part(end)));
    this.#mistake.scrollIntoView({ block: "nearest" });
  }

  async #askForHelp(): Promise<void> {
    this.#isAsking = true;
    this.#known = (await this.session.askQuietly({ getFormulaHelp: {} })).formulaHelp;
    this.#isAsking = false;
    const insert = (word: string): void => {
      this.#box.setRangeText(word, this.#box.selectionStart, this.#box.selectionEnd, "end");
      this.#setDraft(this.#box.value);
      this.#box.focus();
    };
    this.#words.replaceChildren(
      ...(this.#known?.words.map(({ usage, meaning }) =>
        h("button", { onclick: () => insert(usage) }, h("code", {}, usage), " ", h("small", {}, meaning)),
      ) ?? []),
    );
  }
}
