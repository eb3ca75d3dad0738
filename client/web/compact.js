// Decodes ENCODING_COMPACT_UNCOMPRESSED, step by step as docs/compact.md gives it.

/** Two arrays of signed numbers. */
function column(message, count) {
  const a = new Int32Array(count);
  const b = new Int32Array(count);
  (message?.planes ?? []).map(atob).forEach((plane, k) => {
    for (let i = 0; i < count; i++) {
      const byte = plane.charCodeAt(i);
      a[i] |= (byte & 15) << (4 * k);
      b[i] |= (byte >> 4) << (4 * k);
    }
  });
  return [a, b].map((numbers) => numbers.map((n) => (n >>> 1) ^ -(n & 1)));
}

function wrapped(place, period) {
  return place < 0 ? place + period : place >= period ? place - period : place;
}

export class CompactDecoder {
  #boids = null; // Null while it waits for a keyframe.
  #motionTicks = 3;

  /** The boids by ascending id; null while it waits for a keyframe; or it throws, and then waits. */
  decode(message) {
    if (message.keyframe) {
      this.#boids = [];
      this.#motionTicks = 3;
    }
    if (!this.#boids) return null;
    this.#predict(message.ticks);
    this.#applyDelta(message);
    if (this.#correct(message) !== message.check) {
      this.#boids = null;
      throw new Error("a snapshot is corrupt");
    }
    const step = 2 ** message.stepExponent;
    return this.#boids.map(({ id, species, x, y, dx, dy, heading }) => ({
      id, species, x: x * step, y: y * step,
      angle: heading ? (heading - 64) * Math.PI / 32 : Math.atan2(dy, dx),
    }));
  }

  #predict(ticks) {
    if (!ticks) return;
    for (const boid of this.#boids) {
      boid.dx = boid.dx * ticks / this.#motionTicks | 0;
      boid.dy = boid.dy * ticks / this.#motionTicks | 0;
      boid.x = boid.x + boid.dx | 0;
      boid.y = boid.y + boid.dy | 0;
    }
    this.#motionTicks = ticks;
  }

  #applyDelta({ leavers, leaverCount, newcomers, newcomerCount, places, motions }) {
    if (!leaverCount && !newcomerCount) return;
    let row = -1;
    for (const staying of column(leavers, leaverCount)[0]) this.#boids[row += staying + 1] = null;
    this.#boids = this.#boids.filter(Boolean);
    const [[skips, species], [x, y], [dx, dy]] = [newcomers, places, motions].map((each) => column(each, newcomerCount));
    for (let i = 0, id = -1; i < newcomerCount; i++) {
      id += (skips[i] >>> 0) + 1;
      this.#boids.push({ id, species: species[i], x: x[i], y: y[i], dx: dx[i], dy: dy[i], heading: 0 });
    }
    this.#boids.sort((a, b) => a.id - b.id);
  }

  /** Applies the residuals and the headings, and returns the check. */
  #correct({ residuals, periodX, periodY, allHeadings, headings }) {
    const [across, down] = column(residuals, this.#boids.length);
    const turns = atob(headings);
    let turn = 0;
    let check = 0;
    this.#boids.forEach((boid, i) => {
      boid.dx = boid.dx + across[i] | 0;
      boid.dy = boid.dy + down[i] | 0;
      boid.x = wrapped(boid.x + across[i] | 0, periodX);
      boid.y = wrapped(boid.y + down[i] | 0, periodY);
      const isHeaded = allHeadings || (Math.abs(boid.dx) <= 4 && Math.abs(boid.dy) <= 4);
      boid.heading = isHeaded ? 64 + ((boid.heading + turns.charCodeAt(turn++)) & 63) : 0;
      const v = boid.id + (boid.x << 7) + (boid.y << 17) + (boid.heading << 25) + boid.species | 0;
      check = check + Math.imul(v ^ (v >>> 15), 0x2c1b3c6d) | 0;
    });
    return check >>> 0;
  }
}
