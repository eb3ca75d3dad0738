// What a mouse or fingers do on the canvas.

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export class ToolController {
  tool = "boids";
  scene = null; // As last drawn.
  #pointers = new Map();
  #moves = false; // This gesture pans or zooms, and places nothing.
  #spawnedAt = 0;

  constructor(canvas, camera, connection, ask) {
    Object.assign(this, { camera, connection, ask });
    const pixelOf = (event) => ({ x: event.offsetX, y: event.offsetY });
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, pixelOf(event));
      this.#moves = this.#pointers.size > 1 || event.button !== 0 || this.tool === "pan";
      // A first finger waits a moment, in case a second one follows.
      this.#spawnedAt = event.pointerType === "touch" ? event.timeStamp + 40 : 0;
    };
    canvas.onpointermove = (event) => this.#move(event.pointerId, pixelOf(event), event.timeStamp);
    canvas.onpointerup = (event) => {
      if (this.#pointers.delete(event.pointerId) && !this.#moves) this.#tap(pixelOf(event));
    };
    canvas.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    canvas.onpointerleave = () => connection.setInput({ cursor: undefined });
    canvas.oncontextmenu = () => false;
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      camera.move(pixelOf(event), pixelOf(event), 1.002 ** -(event.deltaY * (event.deltaMode ? 30 : 1)));
    }, { passive: false });
  }

  /** Null outside the world. */
  #pointAt(pixel) {
    const at = this.camera.toWorld(pixel);
    const { width, height } = this.camera.world;
    return at.x >= 0 && at.y >= 0 && at.x <= width && at.y <= height && this.scene ? at : null;
  }

  #move(id, pixel, now) {
    const at = this.#pointAt(pixel);
    this.connection.setInput({ cursor: at ? { at, mode: "MODE_OFF" } : undefined });
    const before = this.#pointers.get(id);
    if (!before) return;
    this.#pointers.set(id, pixel);
    const other = [...this.#pointers.values()].find((each) => each !== pixel);
    if (other) {
      const halfway = ({ x, y }) => ({ x: (x + other.x) / 2, y: (y + other.y) / 2 });
      this.camera.move(halfway(before), halfway(pixel), (distance(pixel, other) + 1) / (distance(before, other) + 1));
    } else if (this.#moves) {
      this.camera.move(before, pixel);
    } else if (this.tool === "boids" && at && now > this.#spawnedAt + 50) {
      this.#spawnedAt = now;
      this.ask({ spawn: { count: 5, at } });
    }
  }

  #tap(pixel) {
    const at = this.camera.toWorld(pixel); // Outside the world, the server says so.
    const near = this.scene?.predators.find((each) => distance(each, at) * this.camera.scale < 24);
    if (this.tool === "boids") this.ask({ spawn: { count: 10, at } });
    else if (near) this.ask({ remove: { kind: "KIND_PREDATOR", id: near.id } });
    else this.ask({ place: { thing: { kind: "KIND_PREDATOR", at } } });
  }
}
