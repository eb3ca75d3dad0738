// Which part of the world the canvas shows. Pixels are CSS pixels.

export class Camera {
  #zoom = 1;
  #middle = { x: 0.5, y: 0.5 }; // As shares of the world.
  width = 1;
  height = 1;
  world = { width: 1, height: 1 };

  /** Pixels to a unit. */
  get scale() {
    return this.#zoom * Math.min(this.width / this.world.width, this.height / this.world.height);
  }

  toWorld({ x, y }) {
    return {
      x: this.#middle.x * this.world.width + (x - this.width / 2) / this.scale,
      y: this.#middle.y * this.world.height + (y - this.height / 2) / this.scale,
    };
  }

  fit() {
    this.#zoom = 1;
    this.#middle = { x: 0.5, y: 0.5 };
  }

  /** Zooms, and brings what was at one pixel to another. */
  move(from, to, factor = 1) {
    const held = this.toWorld(from);
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 1), 200);
    const under = this.toWorld(to);
    const share = (value) => Math.min(Math.max(value, 0), 1);
    this.#middle = {
      x: share(this.#middle.x + (held.x - under.x) / this.world.width),
      y: share(this.#middle.y + (held.y - under.y) / this.world.height),
    };
  }

  /** What to ask the server for. The budget is what a phone's canvas can draw. */
  get view() {
    return {
      min: this.toWorld({ x: 0, y: 0 }), max: this.toWorld({ x: this.width, y: this.height }),
      pixelsPerUnit: this.scale, budget: 8192,
    };
  }
}
