// The world at one moment, which is usually between two frames.
import type { Cursor, Leader, Predator } from "boids/v1/world";
import { byteOf, type Frame, stride, word } from "./frame";
import { between, plus, type Space, unit, vec, type Vec, vecOf } from "./space";

/** Something that moves, with where it is at this moment. */
export interface Body<Message> {
  message: Message;
  at: Vec;
  velocity: Vec;
}

export class Scene {
  /** How many ticks this moment is before the frame. A boid was then that far back along its velocity. */
  readonly lag: number;
  readonly predators: Body<Predator>[];
  readonly leaders: Body<Leader>[];
  readonly cursors: Body<Cursor>[];

  /** `part` of the way from `before` to `frame`. */
  constructor(
    readonly space: Space,
    readonly frame: Frame,
    before = frame,
    readonly part = 1,
  ) {
    this.lag = (frame.tick - before.tick) * (1 - part);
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
  }

  get tick(): number {
    return this.frame.tick - this.lag;
  }

  /** This and the next four take a boid's row, from 0 up to the frame's count. */
  position(row: number): Vec {
    const {
      frame: { floats },
      lag,
    } = this;
    const at = row * stride;
    return this.space.wrapped(
      vec(
        floats[at] - lag * floats[at + 3],
        floats[at + 1] - lag * floats[at + 4],
        floats[at + 2] - lag * floats[at + 5],
      ),
    );
  }

  velocity(row: number): Vec {
    const at = row * stride + word.velocity;
    return vec(this.frame.floats[at], this.frame.floats[at + 1], this.frame.floats[at + 2]);
  }

  heading(row: number): Vec {
    const direction = (pose: number): Vec => vec(byteOf(pose, 0), byteOf(pose, 1), byteOf(pose, 2));
    const { words } = this.frame;
    return unit(
      between(direction(words[row * stride + word.before]), direction(words[row * stride + word.pose]), this.part),
    );
  }

  species(row: number): number {
    return (this.frame.words[row * stride + word.before] >> 24) & 7;
  }

  id(row: number): number {
    return this.frame.ids[row];
  }

  /** Null if the frame does not hold that boid. */
  rowOf(id: number): number | null {
    let [low, high] = [0, this.frame.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.id(middle) < id) low = middle + 1;
      else high = middle;
    }
    return low < this.frame.count && this.id(low) === id ? low : null;
  }
}
