// The session's state, as the welcome and the events since have told it.
import type { Update, Welcome } from "boids/v1/protocol";
import type {
  Bookmark,
  Layout,
  Member,
  Pace,
  Parameter,
  Policy,
  Policy_Lock as Lock,
  Presentation,
  ScenarioValues,
  Thing,
  Value,
} from "boids/v1/world";

/** What a member may be barred from: changing parameters, other edits, or scaring, luring and piloting. */
export type Right = "rules" | "edits" | "play";

/** From the weakest to the strongest. */
export const locks: { lock: Lock; bars: Right[]; leaves: string; reason: string }[] = [
  { lock: "LOCK_UNSPECIFIED", bars: [], leaves: "Change anything", reason: "" },
  { lock: "LOCK_RULES", bars: ["rules"], leaves: "Spawn, erase and place", reason: "An admin has locked the rules." },
  {
    lock: "LOCK_EDITS",
    bars: ["rules", "edits"],
    leaves: "Only scare, lure and pilot",
    reason: "An admin has locked the edits. You can still scare, lure and pilot.",
  },
  {
    lock: "LOCK_ALL",
    bars: ["rules", "edits", "play"],
    leaves: "Only watch",
    reason: "An admin has locked the session, so you can only watch.",
  },
];

export const isSolid = ({ kind }: Pick<Thing, "kind">): boolean => kind === "KIND_CIRCLE" || kind === "KIND_WALL";

export function keyFor(parameter: string, species: string): string {
  return species ? `species.${species}.${parameter}` : parameter;
}

export class Replica {
  readonly session: string;
  readonly parameters: Parameter[];
  readonly settings = new Map<string, Value>();
  readonly members = new Map<number, Member>();
  readonly things = new Map<number, Thing>();
  you: Member;
  layout!: Layout;
  pace!: Pace;
  policy!: Policy;
  bookmarks: Bookmark[] = [];
  scenarioValues: ScenarioValues = { species: [], settings: [] };
  presentation: Presentation = { member: 0, summons: "0" };

  constructor(welcome: Welcome) {
    this.session = welcome.session;
    this.parameters = welcome.parameters.map((each) => ({ ...each, models: each.models ?? [] })); // Release 0.1.0 has none.
    this.you = welcome.you!;
    this.apply(welcome.state!);
  }

  apply(update: Update): void {
    this.layout = update.layout ?? this.layout;
    this.pace = update.pace ?? this.pace;
    this.policy = update.policy ?? this.policy;
    this.bookmarks = update.bookmarks?.bookmarks ?? this.bookmarks;
    this.scenarioValues = update.scenarioValues ?? this.scenarioValues;
    this.presentation = update.presentation ?? this.presentation;
    for (const { key, value } of update.settings) this.settings.set(key, value!);
    for (const member of update.members) this.members.set(member.id, member);
    for (const thing of update.things) this.things.set(thing.id, thing);
    for (const key of update.droppedKeys) this.settings.delete(key);
    for (const id of update.droppedMembers) this.members.delete(id);
    for (const id of update.droppedThings) this.things.delete(id);
    this.you = this.members.get(this.you.id) ?? this.you;
  }

  get isAdmin(): boolean {
    return this.you.role === "ROLE_ADMIN";
  }

  get speciesNames(): string[] {
    return this.layout.species.map((each) => each.name);
  }

  /** Also for a key of one species. */
  parameterOf(key: string): Parameter | undefined {
    const bare = key.replace(/^species\.[^.]+\./, "");
    return this.parameters.find((each) => each.key === bare);
  }

  /** Empty if this member may. */
  whyNot(right: Right): string {
    if (this.isAdmin) return "";
    if (this.you.demoted) return "An admin has made you a watcher.";
    if (this.you.role !== "ROLE_PLAY") return "Your invite is only for watching.";
    const { bars, reason } = locks.find((each) => each.lock === this.policy.lock) ?? locks[locks.length - 1];
    return bars.includes(right) ? reason : "";
  }
}
