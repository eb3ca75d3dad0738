// How many boids to ask for: as many as the screen can show, and fewer while the device cannot draw them smoothly.

export const maxBoids = { webgl: 524_288, canvas: 8192 };
const leastBoids = maxBoids.canvas;
/** More are asked for only once frames have proved quick. */
const firstBoids = 131_072;
const pixelsForABoid = 8;
/** Milliseconds a frame. A phone that saves power draws one in 33, which is neither. */
const slow = 45;
const quick = 20;

export class Budget {
  #limit = firstBoids;
  #milliseconds = 0;
  #frames = 0;
  #quickSeconds = 0;
  /** How many quick seconds earn a rise. It grows with each fall, so that the count settles. */
  #wait = 2;

  /** A power of two, so that members share the server's work. */
  boids(most: number, pixels: number): number {
    const fitting = 2 ** Math.ceil(Math.log2(Math.max(pixels / pixelsForABoid, leastBoids)));
    return Math.min(most, fitting, this.#limit);
  }

  /** For a frame that was drawn straight after another. */
  noteFrame(milliseconds: number, boids: number): void {
    this.#milliseconds += milliseconds;
    if (++this.#frames < 3 || this.#milliseconds < 1000) return;
    const mean = this.#milliseconds / this.#frames;
    this.#milliseconds = this.#frames = 0;
    this.#quickSeconds = mean < quick ? this.#quickSeconds + 1 : 0;
    if (mean > slow && boids > leastBoids && boids <= this.#limit) {
      this.#limit = Math.max(2 ** Math.floor(Math.log2((boids * slow) / mean)), leastBoids);
      this.#wait = Math.min(2 * this.#wait, 120);
    } else if (this.#quickSeconds >= this.#wait) {
      this.#limit = Math.min(2 * this.#limit, maxBoids.webgl);
      this.#quickSeconds = 0;
    }
  }
}

/** Bytes a second: what the phones of a room may take together, and what each may take however many they are. */
const network = { room: 9e6, phone: 47_500 };
const leastSample = 64;

/** In a crowded game, a phone asks for as many boids as keep its traffic within its share of the room's network. */
export class Allowance {
  /** Boids for each byte a second. */
  #yield = 1 / 160;
  #since: { time: number; bytes: number } | null = null;

  /** `bytes` is all the traffic so far, and `shown` the boids that the last budget brought. */
  boids(players: number, bytes: number, shown: number, now: number): number {
    const allowed = Math.max(network.room / Math.max(players, 1), network.phone);
    const since = (this.#since ??= { time: now, bytes });
    if (now >= since.time + 1000) {
      const used = (1000 * (bytes - since.bytes)) / (now - since.time) / allowed;
      // Much of a snapshot is not boids, so their number must change by more than the traffic is to.
      if (used > 1) this.#yield = Math.max(Math.min(this.#yield, (1.3 * shown) / allowed) / used ** 2, 1e-4);
      else if (used < 0.95 && shown > (this.#yield * allowed) / 2) this.#yield *= 1.1;
      this.#since = { time: now, bytes };
    }
    return Math.max(Math.round(this.#yield * allowed), leastSample);
  }
}
