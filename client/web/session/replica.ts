// The session's state, as the welcome and the events since have told it.
import type { Game, Player } from "boids/v1/game";
import type { Update, Welcome } from "boids/v1/protocol";
import type * as v1 from "boids/v1/world";

/** What a member may be barred from: changing parameters, other edits, or scaring, luring and piloting. */
export type Right = "rules" | "edits" | "play";

export function keyFor(parameter: string, species: string): string {
  return species ? `species.${species}.${parameter}` : parameter;
}

export class Replica {
  readonly session: string;
  readonly parameters: v1.Parameter[];
  /** These have a value for each zone, and none for the world. */
  readonly zoneParameters: v1.Parameter[];
  readonly maxMessageBytes: number;
  readonly settings = new Map<string, v1.Value>();
  readonly members = new Map<number, v1.Member>();
  readonly things = new Map<number, v1.Thing>();
  readonly players = new Map<number, Player>();
  you: v1.Member;
  game: Game | undefined;
  /** This member's, unless it takes no part. */
  player: Player | undefined;
  /** Whose each piece is. It is a new map whenever a player has changed in more than its score. */
  owners = new Map<number, Player>();
  layout!: v1.Layout;
  pace!: v1.Pace;
  policy!: v1.Policy;
  bookmarks: v1.Bookmark[] = [];
  scenarioValues!: v1.ScenarioValues;
  presentation!: v1.Presentation;
  readonly #thingKinds: v1.ThingTraits[];
  #rights: v1.Rights[] = [];

  constructor(welcome: Welcome) {
    this.session = welcome.session;
    this.parameters = welcome.parameters.filter((each) => !each.perZone);
    this.zoneParameters = welcome.parameters.filter((each) => each.perZone);
    this.maxMessageBytes = welcome.maxMessageBytes;
    this.#thingKinds = welcome.state!.thingKinds;
    this.you = welcome.you!;
    this.apply(welcome.state!);
  }

  apply(update: Update): void {
    this.layout = update.layout ?? this.layout;
    this.pace = update.pace ?? this.pace;
    this.policy = update.policy ?? this.policy;
    if (update.rights.length) this.#rights = update.rights;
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
    this.#applyGame(update);
  }

  #applyGame({ game, players, droppedPlayers, scores }: Update): void {
    if (game) this.game = game.phase === "PHASE_UNSPECIFIED" ? undefined : game;
    for (const player of players) this.players.set(player.id, player);
    for (const id of droppedPlayers) this.players.delete(id);
    scores?.player.forEach((id, i) => Object.assign(this.players.get(id) ?? {}, { score: scores.score[i] }));
    if (!players.length && !droppedPlayers.length) return;
    const all = [...this.players.values()];
    this.player = all.find(({ member, away }) => member === this.you.id && !away);
    this.owners = new Map(all.flatMap((player) => player.pieces.map((id) => [id, player])));
  }

  /** That of a zone's team or of a piece's player. A piece that has no id yet is this member's. */
  colourOf({ id, zone }: Pick<v1.Thing, "id" | "zone">): number | undefined {
    return (zone ? this.game?.teams[zone.team - 1] : id ? this.owners.get(id) : this.player)?.colour;
  }

  get isAdmin(): boolean {
    return this.you.role === "ROLE_ADMIN";
  }

  get speciesNames(): string[] {
    return this.layout.species.map((each) => each.name);
  }

  /** Also for a key of one species. */
  parameterOf(key: string): v1.Parameter | undefined {
    const bare = key.replace(/^species\.[^.]+\./, "");
    return this.parameters.find((each) => each.key === bare);
  }

  sliderOf({ key, slider }: v1.Parameter): v1.Slider {
    return this.scenarioValues.sliders.find((each) => each.key === key) ?? slider!;
  }

  traitsOf(kind: v1.Thing_Kind): v1.ThingTraits {
    return this.#thingKinds.find((each) => each.kind === kind)!;
  }

  isSolid({ kind, zone }: v1.Thing): boolean {
    return this.traitsOf(kind).solid || zone?.does === "DOES_BLOCK";
  }

  /** Whether it stands from floor to ceiling, and so has no z. */
  isUpright({ kind, zone }: v1.Thing): boolean {
    return this.traitsOf(kind).solid || zone !== undefined;
  }

  get rights(): v1.Rights {
    return this.#rights.find(({ role, demoted }) => role === this.you.role && demoted === this.you.demoted)!;
  }

  /** Empty if this member may. */
  whyNot(right: Right): string {
    const { whyNotRules, whyNotEdit, whyNotPlay } = this.rights;
    return { rules: whyNotRules, edits: whyNotEdit, play: whyNotPlay }[right];
  }
}
