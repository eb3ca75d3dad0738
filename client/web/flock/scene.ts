// The world at one moment, which is usually between two frames.
import type { Cursor, Leader, Predator } from "boids/v1/world";
import type { Creature } from "./creatures";
import type { Frame } from "./frame";
import { firstRowFrom, shadeAt, sizeAt, Word } from "./picture";
import { type Shot, shotBetween } from "./shot";
import { between, plus, scaled, type Space, unit, vec, type Vec, vecOf } from "./space";

/** Something that moves, with where it is at this moment. */
export interface Body<Message> {
  message: Message;
  at: Vec;
  velocity: Vec;
}

export class Scene {
  /** How many ticks this moment is before the frame. A boid was then that far back along its velocity. */
  readonly lag: number;
  readonly shot: Shot;
  readonly predators: Body<Predator>[];
  readonly leaders: Body<Leader>[];
  readonly cursors: Body<Cursor>[];
  readonly creatures: Body<Creature>[];

  /** `part` of the way from `before` to `frame`. */
  constructor(
    readonly space: Space,
    readonly frame: Frame,
    before = frame,
    readonly part = 1,
  ) {
    this.lag = (frame.tick - before.tick) * (1 - part);
    this.shot = shotBetween(before.snapshot.shot, frame.snapshot.shot, (frame.tick - before.tick) * part, this.lag);
    const blend = <Message extends Partial<Leader>>(
      from: Message[],
      to: Message[],
      key: keyof Message,
    ): Body<Message>[] => {
      const earlier = new Map(from.map((each) => [each[key], each]));
      return to.map((message) => {
        const last = earlier.get(message[key]) ?? message;
        const start = space.positionOf(last.at);
        const at = space.wrapped(plus(start, space.offset(start, space.positionOf(message.at)), part));
        return { message, at, velocity: between(vecOf(last.velocity), vecOf(message.velocity), part) };
      });
    };
    this.predators = blend(before.snapshot.predators, frame.snapshot.predators, "id");
    this.leaders = blend(before.snapshot.leaders, frame.snapshot.leaders, "id");
    this.cursors = blend(before.snapshot.cursors, frame.snapshot.cursors, "member");
    this.creatures = blend(before.creatures ?? [], frame.creatures ?? [], "id");
  }

  get tick(): number {
    return this.frame.tick - this.lag;
  }

  /** This and the next six take a boid's row, from 0 up to the frame's count. */
  position(row: number): Vec {
    const place = scaled(this.#vectorAt(row, Word.place), this.frame.step);
    return this.space.wrapped(plus(place, this.velocity(row), -this.lag));
  }

  velocity(row: number): Vec {
    return scaled(this.#vectorAt(row, Word.motion), this.frame.step / this.frame.motionTicks);
  }

  /** As boid.vertex.glsl has it, without the blend from the frame before. */
  heading(row: number): Vec {
    const bytes = this.frame.words[row * Word.stride + Word.bytes];
    const motion = this.#vectorAt(row, Word.motion);
    if (!(bytes & 255)) return unit(motion);
    const angle = ((bytes & 63) * Math.PI) / 32;
    const climb = this.frame.hasClimbs
      ? ((bytes >> 16) & 255) / 127 - 1
      : motion.z / Math.hypot(motion.x, motion.y, motion.z, 2);
    const level = Math.sqrt(Math.max(1 - climb * climb, 0));
    return vec(Math.cos(angle) * level, Math.sin(angle) * level, climb);
  }

  species(row: number): number {
    return this.frame.words[row * Word.stride + Word.bytes] >> 24;
  }

  shade(row: number): number {
    return shadeAt(this.frame, row);
  }

  /** In times the usual size. */
  size(row: number): number {
    return sizeAt(this.frame, row, this.part);
  }

  id(row: number): number {
    return this.frame.words[row * Word.stride + Word.id] >>> 0;
  }

  /** Null if the frame does not hold that boid. */
  rowOf(id: number): number | null {
    const row = firstRowFrom(this.frame.words, this.frame.count, id);
    return row < this.frame.count && this.id(row) === id ? row : null;
  }

  #vectorAt(row: number, firstWord: number): Vec {
    const { words } = this.frame;
    const at = row * Word.stride + firstWord;
    return vec(words[at], words[at + 1], words[at + 2]);
  }
}
