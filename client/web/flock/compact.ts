// Decodes ENCODING_COMPACT_UNCOMPRESSED, step by step as docs/compact.md gives it.
import type { CompactBoids, Planes } from "boids/v1/protocol";

const columns = ["id", "species", "x", "y", "z", "dx", "dy", "dz", "heading"] as const;

/** The boids by ascending id. A column may be longer than the count. */
export type Picture = Record<(typeof columns)[number], Int32Array>;

function pictureFor(capacity: number): Picture {
  return Object.fromEntries(columns.map((name) => [name, new Int32Array(capacity)])) as Picture;
}

/** A column of pairs, in memory that is used again for each snapshot. */
class Pairs {
  /** Every a, and then every b. */
  #numbers = new Int32Array(0);

  read(message: Planes | undefined, count: number): Int32Array {
    if (this.#numbers.length < 2 * count) this.#numbers = new Int32Array(3 * count);
    const numbers = this.#numbers.fill(0, 0, 2 * count);
    message?.planes.forEach((text, k) => {
      const plane = atob(text);
      for (let i = 0; i < count; i++) {
        const byte = plane.charCodeAt(i);
        numbers[i] |= (byte & 15) << (4 * k);
        numbers[count + i] |= (byte >> 4) << (4 * k);
      }
    });
    for (let i = 0; i < 2 * count; i++) numbers[i] = (numbers[i] >>> 1) ^ -(numbers[i] & 1);
    return numbers;
  }
}

function predict(places: Int32Array, motions: Int32Array, count: number, ticks: number, motionTicks: number): void {
  if (ticks !== motionTicks) for (let i = 0; i < count; i++) motions[i] = (motions[i] * ticks) / motionTicks;
  for (let i = 0; i < count; i++) places[i] += motions[i];
}

function correct(places: Int32Array, motions: Int32Array, count: number, residuals: Int32Array, period: number): void {
  for (let i = 0; i < count; i++) {
    motions[i] += residuals[i];
    const place = (places[i] + residuals[i]) | 0;
    places[i] = place < 0 ? place + period : place >= period ? place - period : place;
  }
}

function mixed(v: number): number {
  return Math.imul(v ^ (v >>> 15), 0x2c1b3c6d);
}

export class CompactDecoder {
  picture = pictureFor(0);
  count = 0;
  hasDepth = false;
  motionTicks = 3;
  /** A letter for each boid if the last snapshot gave their climbs, and otherwise empty. */
  climbs = "";
  #spare = pictureFor(0);
  #hasKeyframe = false;
  #pairs = Array.from({ length: 5 }, () => new Pairs());

  /** After "corrupt" it is "waiting" until a keyframe comes. */
  decode(message: CompactBoids): "done" | "waiting" | "corrupt" {
    if (message.keyframe) {
      this.count = 0;
      this.motionTicks = 3;
      this.hasDepth = message.depth !== undefined;
    } else if (!this.#hasKeyframe) {
      return "waiting";
    }
    if (message.ticks) this.#predict(message.ticks);
    if (message.leaverCount || message.newcomerCount) this.#applyDelta(message);
    this.#hasKeyframe = this.#correctFlat(message) && (!this.hasDepth || this.#correctDepth(message));
    return this.#hasKeyframe ? "done" : "corrupt";
  }

  #predict(ticks: number): void {
    const {
      picture: { x, y, z, dx, dy, dz },
      count,
      motionTicks,
    } = this;
    predict(x, dx, count, ticks, motionTicks);
    predict(y, dy, count, ticks, motionTicks);
    if (this.hasDepth) predict(z, dz, count, ticks, motionTicks);
    this.motionTicks = ticks;
  }

  /** Merges the boids that stay and the newcomers into the spare picture, which then takes over. */
  #applyDelta(message: CompactBoids): void {
    const { leaverCount, newcomerCount: n } = message;
    const leavers = this.#pairs[0].read(message.leavers, leaverCount);
    const [ids, places, motions, heights] = [
      message.newcomers,
      message.places,
      message.motions,
      message.depth?.newcomers,
    ].map((planes, k) => this.#pairs[k + 1].read(planes, n));
    if (this.#spare.id.length < this.count + n) this.#spare = pictureFor(Math.ceil(1.25 * (this.count + n)));
    const [old, next, { count, hasDepth }] = [this.picture, this.#spare, this];
    let row = 0;
    let out = 0;
    let leaver = 0;
    let leaverRow = leaverCount ? leavers[0] : -1;
    for (let newcomer = 0, id = -1; newcomer <= n; newcomer++) {
      id = newcomer < n ? id + (ids[newcomer] >>> 0) + 1 : 2 ** 32;
      for (; row < count && old.id[row] >>> 0 < id; row++) {
        if (row === leaverRow) {
          if (++leaver < leaverCount) leaverRow += leavers[leaver] + 1;
          continue;
        }
        next.id[out] = old.id[row];
        next.species[out] = old.species[row];
        next.x[out] = old.x[row];
        next.y[out] = old.y[row];
        next.dx[out] = old.dx[row];
        next.dy[out] = old.dy[row];
        if (hasDepth) {
          next.z[out] = old.z[row];
          next.dz[out] = old.dz[row];
        }
        next.heading[out++] = old.heading[row];
      }
      if (newcomer === n) break;
      next.id[out] = id;
      next.species[out] = ids[n + newcomer];
      next.x[out] = places[newcomer];
      next.y[out] = places[n + newcomer];
      next.z[out] = heights[newcomer];
      next.dx[out] = motions[newcomer];
      next.dy[out] = motions[n + newcomer];
      next.dz[out] = heights[n + newcomer];
      next.heading[out++] = 0;
    }
    [this.picture, this.#spare, this.count] = [next, old, out];
  }

  /** Steps 5 to 7. False if the check fails. */
  #correctFlat(message: CompactBoids): boolean {
    const {
      picture: { id, species, x, y, dx, dy, heading },
      count,
    } = this;
    const residuals = this.#pairs[0].read(message.residuals, count);
    correct(x, dx, count, residuals, message.periodX);
    correct(y, dy, count, residuals.subarray(count), message.periodY);
    const turns = atob(message.headings);
    const { allHeadings } = message;
    let check = 0;
    for (let i = 0, turn = 0; i < count; i++) {
      const isHeaded = allHeadings || ((dx[i] + 4) >>> 0 <= 8 && (dy[i] + 4) >>> 0 <= 8);
      heading[i] = isHeaded ? 64 + ((heading[i] + turns.charCodeAt(turn++)) & 63) : 0;
      check = (check + mixed((id[i] + (x[i] << 7) + (y[i] << 17) + (heading[i] << 25) + species[i]) | 0)) | 0;
    }
    this.climbs = "";
    return check >>> 0 === message.check;
  }

  /** Steps 8 to 10. */
  #correctDepth({ depth }: CompactBoids): boolean {
    if (!depth) return false;
    const {
      picture: { id, z, dz },
      count,
    } = this;
    correct(z, dz, count, this.#pairs[0].read(depth.residuals, Math.ceil(count / 2)), depth.period);
    this.climbs = atob(depth.climbs);
    let check = 0;
    for (let i = 0; i < count; i++) check = (check + mixed((id[i] + (z[i] << 7)) | 0)) | 0;
    for (let i = 0; i < this.climbs.length; i++) check = (check + this.climbs.charCodeAt(i)) | 0;
    return check >>> 0 === depth.check;
  }
}
