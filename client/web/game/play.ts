// This member's part in a game, and the round as its screen shows it.
import type { Game, Game_Phase, Player } from "boids/v1/game";
import type { Event, Snapshot } from "boids/v1/protocol";
import type { Session } from "../session/session";
import { handOver } from "../session/storage";

const phases = {
  PHASE_UNSPECIFIED: "none",
  PHASE_LOBBY: "lobby",
  PHASE_COUNTDOWN: "countdown",
  PHASE_PLAYING: "playing",
  PHASE_RESULTS: "results",
} as const satisfies Record<Game_Phase, string>;
export type Phase = (typeof phases)[Game_Phase];

const ticksPerSecond = 60;
/** A score that keeps rising makes one gain in this long. */
export const gainMs = 600;

/** A recent rise of a player's score. */
export interface Gain {
  points: number;
  time: number;
}

export class Play {
  /** Whether an admin has put the game's screen away, for the tools and the panel. */
  showsTools = false;
  /** By player. */
  readonly gains = new Map<number, Gain>();
  #watches = false;
  #scores = new Map<number, number>();
  #tick = 0;
  /** The event that began this phase. A snapshot from before it would give a wrong time. */
  #began = { phase: "", sequence: 0 };

  /** A display never plays. Any other tab keeps its choice through a reload. */
  constructor(
    private readonly session: Session,
    isDisplay: boolean,
  ) {
    this.watches = isDisplay || handOver("watches", () => String(this.#watches)) === "true";
  }

  get watches(): boolean {
    return this.#watches;
  }

  set watches(watches: boolean) {
    this.#watches = watches;
    this.session.setInput({ spectates: watches || undefined });
  }

  get game(): Game | undefined {
    return this.session.isInside ? this.session.replica!.game : undefined;
  }

  get phase(): Phase {
    return phases[this.game?.phase ?? "PHASE_UNSPECIFIED"];
  }

  get isInRound(): boolean {
    return this.phase === "countdown" || this.phase === "playing";
  }

  get fillsScreen(): boolean {
    return this.game !== undefined && !(this.showsTools && this.session.replica!.isAdmin);
  }

  /** This member's, while it takes part from the game's screen. */
  get player(): Player | undefined {
    return this.fillsScreen && !this.#watches ? this.session.replica!.player : undefined;
  }

  get steers(): boolean {
    return this.player !== undefined && this.game!.creature !== "CREATURE_UNSPECIFIED";
  }

  /** Whole ones, until the phase ends. Null if it waits for an admin. */
  get secondsLeft(): number | null {
    const endsAt = this.game?.endsAt;
    if (endsAt === undefined || !this.#tick) return null;
    return Math.max(Math.ceil((Number(endsAt) - this.#tick) / ticksPerSecond), 0);
  }

  /** Each connection counts its events anew. */
  startAnew(): void {
    this.#tick = this.#began.sequence = 0;
    this.#noteScores(-Infinity);
  }

  noteEvent({ by, request, update, sequence, tick }: Event, now: number): void {
    // Whoever makes a game by its parameters is still at the panel.
    if (request === "set" && by?.id === this.session.replica!.you.id) this.showsTools = true;
    if (request === "reset" || request === "start_round") this.showsTools = false;
    const phase = `${this.game?.round} ${this.phase}`;
    if (phase !== this.#began.phase) [this.#began, this.#tick] = [{ phase, sequence: Number(sequence) }, Number(tick)];
    if (update?.scores || update?.players.length) this.#noteScores(now);
  }

  noteSnapshot({ sequence, tick }: Snapshot): void {
    if (Number(sequence) >= this.#began.sequence) this.#tick = Number(tick);
  }

  #noteScores(now: number): void {
    const players = [...this.session.replica!.players.values()];
    for (const [id, { time }] of this.gains) if (now > time + gainMs) this.gains.delete(id);
    for (const { id, score } of this.phase === "playing" ? players : []) {
      const points = score - (this.#scores.get(id) ?? score);
      const last = this.gains.get(id);
      if (points > 0) this.gains.set(id, { points: points + (last?.points ?? 0), time: last?.time ?? now });
    }
    this.#scores = new Map(players.map(({ id, score }) => [id, score]));
  }
}
