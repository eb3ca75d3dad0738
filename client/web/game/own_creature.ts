// The picture runs a snapshot or more behind, which a thumb would feel. So this member's creature is drawn from the
// newest snapshot instead, carried on to the present. Times are milliseconds.
import type { Creature } from "../flock/creatures";
import type { Frame } from "../flock/frame";
import type { Body } from "../flock/scene";
import { clamp, length, plus, scaled, type Space, vec, vecOf } from "../flock/space";

/** Without a snapshot, it flies on for at most this long. */
const longestGuess = 200;
/** About how long it takes to make up for a wrong guess of its place, and of its heading. */
const lag = { place: 70, heading: 16 };
/**
 * A snapshot's heading is the mean of its last ticks. So the creature is by now about this much further into a turn, in
 * shares of the turn since the snapshot before, which counts for at most so many radians.
 */
const turnAhead = { share: 0.5, most: 0.35 };

const headingOf = ({ velocity }: Creature): number => Math.atan2(velocity!.y, velocity!.x);
const turnBetween = (from: number, to: number): number => Math.atan2(Math.sin(to - from), Math.cos(to - from));

export class OwnCreature {
  /** Null unless this member has a creature. */
  shown: Body<Creature> | null = null;
  #newest: { creature: Creature; heading: number; epoch: string; time: number; ticksPerMs: number } | null = null;
  #angle = 0;

  add({ creatures, snapshot: { epoch, paused, readings } }: Frame, id: number | undefined, now: number): void {
    const creature = creatures?.find((each) => each.id === id);
    if (!creature || epoch !== this.#newest?.epoch) this.shown = null;
    const ticksPerMs = paused ? 0 : (readings?.ticksPerSecond || 60) / 1000;
    const last = this.shown && !paused ? this.#newest!.creature : creature;
    this.#newest = null;
    if (!creature) return;
    const turn = clamp(turnBetween(headingOf(last!), headingOf(creature)), -turnAhead.most, turnAhead.most);
    this.#newest = { creature, heading: headingOf(creature) + turnAhead.share * turn, epoch, time: now, ticksPerMs };
  }

  update(space: Space, now: number, elapsed: number): void {
    if (!this.#newest) return;
    const { creature, heading, time, ticksPerMs } = this.#newest;
    const [velocity, age] = [vecOf(creature.velocity), now - time];
    const target = plus(vecOf(creature.at), velocity, Math.min(age, longestGuess) * ticksPerMs);
    const coasted = plus(this.shown?.at ?? target, velocity, age < longestGuess ? elapsed * ticksPerMs : 0);
    const easing = (milliseconds: number): number =>
      this.shown && ticksPerMs ? 1 - Math.exp(-elapsed / milliseconds) : 1;
    this.#angle += turnBetween(this.#angle, heading) * easing(lag.heading);
    this.shown = {
      message: creature,
      at: space.inside(space.wrapped(plus(coasted, space.offset(coasted, target), easing(lag.place)))),
      velocity: scaled(vec(Math.cos(this.#angle), Math.sin(this.#angle)), length(velocity)),
    };
  }
}
