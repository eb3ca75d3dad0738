// The Rules tab: the parameters that the chosen model uses, a game's and the usual ones first.
import type { Parameter } from "boids/v1/world";
import type { Member } from "../../member";
import { formulasInForce } from "../../session/formulas";
import { nameOf } from "../../session/quantities";
import { keyFor, type Replica } from "../../session/replica";
import { forThisDevice } from "../../words";
import { type Component, h, setChildren, setOptions, setText } from "../dom";
import { block, line, note } from "../widgets";
import { ParameterRow } from "./parameter_row";

const shownTypes = ["TYPE_REAL", "TYPE_INTEGER", "TYPE_FLAG", "TYPE_CHOICE", "TYPE_COLOUR"];
const gameGroup = "Game";

interface Group {
  details: HTMLDetailsElement;
  body: HTMLElement;
}

function isFound(parameter: Parameter, search: string): boolean {
  const all = [nameOf(parameter), parameter.key, parameter.group, parameter.help].join(" ").toLowerCase();
  return search
    .toLowerCase()
    .replaceAll("color", "colour")
    .split(/\s+/)
    .every((word) => all.includes(word));
}

/** A knob counts once a formula reads it. */
function isUsual({ settings }: Replica, { usual, key }: Parameter): boolean {
  return usual || (key.startsWith("knob.") && [...settings.values()].some(({ text }) => text?.includes(key)));
}

/** A rule's switch comes just before its first parameter. */
function listed(replica: Replica, species: string, search: string): Parameter[] {
  const { parameters, settings } = replica;
  const models = (species ? [species] : replica.speciesNames).map((name) => settings.get(keyFor("model", name))?.text);
  const used = parameters.filter(
    (each) =>
      shownTypes.includes(each.type) &&
      (!each.models.length || each.models.some((model) => models.includes(model))) &&
      !parameters.some(({ switchKey }) => switchKey === each.key) &&
      isFound(each, search),
  );
  const first = used.filter((each) => isUsual(replica, each));
  const ordered = [...first, ...used.filter((each) => !first.includes(each))];
  return [...new Set(ordered.flatMap((each) => [...parameters.filter(({ key }) => key === each.switchKey), each]))];
}

export class RulesTab implements Component {
  readonly #reason = h("p", { id: "rules-reason", className: "refusal" });
  readonly #formulas = h("p", { id: "rules-formulas", className: "note" });
  readonly #remark = note();
  readonly #search = h("input", {
    id: "search",
    type: "search",
    className: "grow",
    placeholder: "Search",
    "aria-label": "Search the rules",
  });
  readonly #species = h("select", { id: "species", "aria-label": "Whose rules to show" });
  readonly #list = block();
  readonly element = block(this.#reason, line(this.#search, this.#species), this.#formulas, this.#remark, this.#list);
  #rows = new Map<string, ParameterRow>();
  #groups = new Map<string, Group>();
  /** The parameters that have a row for each species. One stays so when a drag makes the values meet. */
  #split = new Set<string>();
  #splitFor: unknown[] = [];
  #isGameFirst = false;

  constructor(private readonly member: Member) {}

  update(): void {
    const { session } = this.member;
    const replica = session.replica!;
    const names = replica.speciesNames;
    const species = names.length > 1 && names.includes(this.#species.value) ? this.#species.value : "";
    const search = this.#search.value.trim();
    this.#species.hidden = names.length < 2;
    setOptions(this.#species, [["", "All species"], ...names], species);
    setText(this.#reason, session.whyNot("rules"));
    setText(this.#formulas, search ? "" : formulasInForce(replica, species));
    const world = [replica.scenarioValues, names.join(), species];
    if (world.some((each, i) => each !== this.#splitFor[i])) this.#split.clear();
    this.#splitFor = world;

    // The rows stay as they are while one is typed in, whatever others do to the model or the species.
    if ([...this.#rows.values()].some((row) => row.isTyping)) {
      for (const row of this.#rows.values()) if (row.element.isConnected) row.update();
      return;
    }
    const parameters = listed(replica, species, search);
    const hasOwnModel = replica.settings.get(keyFor("formula.velocity", species))?.text;
    setText(
      this.#remark,
      !parameters.length
        ? "The chosen model uses nothing by that name."
        : hasOwnModel
          ? "A formula takes the model's place here. The rules count only where it names them."
          : forThisDevice("Click a name for its help."),
    );
    const wasGameFirst = this.#isGameFirst;
    // The group does not move from under someone who is making a game with it.
    if (!search && !this.#list.matches(":focus-within, :active")) this.#isGameFirst = replica.game !== undefined;
    if (this.#isGameFirst && !wasGameFirst) this.#group(gameGroup).details.open = true;
    const groups = new Map<string, ParameterRow[]>(this.#isGameFirst && !search ? [[gameGroup, []]] : []).set("", []);
    const rows = new Map<string, ParameterRow>();
    for (const parameter of parameters) {
      const group = search || isUsual(replica, parameter) ? "" : parameter.group;
      if (!groups.has(group)) groups.set(group, []);
      for (const owner of this.#ownersOf(parameter, species)) {
        const key = keyFor(parameter.key, owner);
        rows.set(key, this.#rows.get(key) ?? new ParameterRow(this.member, parameter, owner));
        groups.get(group)!.push(rows.get(key)!);
      }
    }
    this.#rows = rows;
    setChildren(
      this.#list,
      [...groups].map(([name, own]) => this.#showGroup(name, own)),
    );
  }

  /** An empty name stands for every species. Where they differ, each has a row, so that no edit overwrites them all. */
  #ownersOf({ key, perSpecies }: Parameter, species: string): string[] {
    const { settings, speciesNames } = this.member.session.replica!;
    if (!perSpecies || species) return [perSpecies ? species : ""];
    if (new Set(speciesNames.map((name) => JSON.stringify(settings.get(keyFor(key, name))))).size > 1)
      this.#split.add(key);
    return this.#split.has(key) ? speciesNames : [""];
  }

  #group(name: string): Group {
    if (!this.#groups.has(name)) {
      const body = block();
      this.#groups.set(name, {
        body,
        details: h("details", { open: this.#groups.size < 2 }, ...(name ? [h("summary", {}, name), body] : [])),
      });
    }
    return this.#groups.get(name)!;
  }

  #showGroup(name: string, rows: ParameterRow[]): HTMLElement {
    const { details, body } = this.#group(name);
    setChildren(body, details.open ? rows.map((row) => row.element) : []);
    if (details.open) for (const row of rows) row.update();
    return name ? details : body;
  }
}
