// Smooth motion from twenty frames a second, shown a little in the past. Times are milliseconds.
import type { Frame } from "./frame";
import { Scene } from "./scene";
import { clamp, type Space } from "./space";

const interval = 50;
const maxFrames = 16;
const maxDelay = 300;
/** Over more, as after a long step, a boid's way is far from straight. */
const maxBlendedTicks = 60;

export class Playback {
  #frames: Frame[] = [];
  /** Of recent frames: our clock when each came, minus the server's at the one before it. */
  #lateness: number[] = [];
  #shown = -Infinity;
  #shownAt = 0;
  #still: Scene | null = null;

  /** `release` gets each frame that will not be shown again. */
  constructor(private readonly release: (frame: Frame) => void) {}

  add(frame: Frame, now: number): void {
    const last = this.#frames.at(-1);
    if (last && frame.time <= last.time) {
      frame.time = last.time;
      this.#frames[this.#frames.length - 1] = frame;
      return;
    }
    // Nothing moved during a pause, so the motion starts one interval before this frame.
    if (last?.snapshot.paused) {
      const resumed = Math.max(last.time, frame.time - interval);
      if (this.#shown >= last.time) this.#shown = resumed;
      last.time = resumed;
    }
    this.#lateness = [...this.#lateness.slice(-39), now - (last?.time ?? frame.time - interval)];
    if (this.#frames.push(frame) > maxFrames) this.#frames.shift();
  }

  /**
   * Null before the first frame, and the same scene as last time if nothing has changed. It runs a little fast or
   * slow to keep its distance, and never backward.
   */
  sceneAt(now: number, space: Space): Scene | null {
    const frames = this.#frames;
    if (!frames.length) return null;
    const wanted = now - Math.min(Math.max(...this.#lateness), Math.min(...this.#lateness) + maxDelay) - 10;
    const elapsed = now - this.#shownAt;
    const behind = wanted - this.#shown - elapsed;
    this.#shown = behind > 1000 ? wanted : this.#shown + elapsed * clamp(1 + behind / 400, 0.6, 1.5);
    this.#shown = Math.min(this.#shown, frames[frames.length - 1].time);
    this.#shownAt = now;
    while (frames.length > 1 && frames[1].time <= this.#shown) this.release(frames.shift()!);
    const [from, to] = frames;
    if (
      to &&
      this.#shown > from.time &&
      to.snapshot.epoch === from.snapshot.epoch &&
      to.tick - from.tick <= maxBlendedTicks
    )
      return new Scene(space, to, from, (this.#shown - from.time) / (to.time - from.time));
    if (this.#still?.frame !== from || this.#still.space !== space) this.#still = new Scene(space, from);
    return this.#still;
  }
}
