// Trails are lines in the world, in a ring of memory on the graphics card, so they stay put when the camera moves.
import { type Frame, stride, word } from "../flock/frame";
import type { Scene } from "../flock/scene";
import { GlProgram, type Setting } from "./gl_program";
import fragment from "./trail.fragment.glsl";
import vertex from "./trail.vertex.glsl";

const vertexWords = 6;
const maxVertices = 2 ** 18;
/** Of more boids, a steady sample has trails. */
const maxBoids = 12_000;
/** After a longer jump, a straight line would not be where the boid flew. */
const maxTicksInALine = 40;

export class GlTrails {
  readonly #program: GlProgram;
  readonly #floats = new Float32Array(2 * maxBoids * vertexWords);
  readonly #words = new Int32Array(this.#floats.buffer);
  /** Each frame's stretch of the ring, oldest first. */
  #batches: { first: number; count: number; tick: number }[] = [];
  #last = { epoch: "", tick: 0 };
  /** Ticks are counted from this one, since a float cannot hold a large one exactly. */
  #firstTick = 0;

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.#program = new GlProgram(gl, vertex, fragment);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer()); // It stays bound, since it is the only one.
    const attribute = (index: number, size: number, type: number, firstWord: number): void => {
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, size, type, false, 4 * vertexWords, 4 * firstWord);
    };
    attribute(0, 3, gl.FLOAT, 0);
    attribute(1, 1, gl.FLOAT, 3);
    attribute(2, 4, gl.BYTE, 4);
    attribute(3, 1, gl.FLOAT, 5);
    gl.bufferData(gl.ARRAY_BUFFER, 4 * vertexWords * maxVertices, gl.DYNAMIC_DRAW);
  }

  add(frame: Frame, trailTicks: number): void {
    const { epoch, paused } = frame.snapshot;
    const ticks = epoch === this.#last.epoch ? frame.tick - this.#last.tick : -1;
    this.#last = { epoch, tick: frame.tick };
    const goesOn = trailTicks > 0 && !paused && ticks >= 0 && ticks <= maxTicksInALine;
    if (!goesOn || frame.tick > this.#firstTick + 1e6) {
      this.#batches = [];
      this.#firstTick = frame.tick;
    }
    if (!goesOn || ticks === 0) return;
    // A long trail has many batches, which must all fit in the ring.
    const count = this.#write(frame, ticks, Math.min(maxBoids, Math.floor(maxVertices / 2 / (trailTicks / 3 + 4))));
    const newest = this.#batches.at(-1);
    const end = newest ? newest.first + newest.count : 0;
    const first = end + count > maxVertices ? 0 : end;
    this.#batches = this.#batches.filter(
      (each) =>
        each.tick + ticks + trailTicks > frame.tick &&
        (each.first >= first + count || each.first + each.count <= first),
    );
    this.#batches.push({ first, count, tick: frame.tick });
    if (count)
      this.gl.bufferSubData(this.gl.ARRAY_BUFFER, 4 * vertexWords * first, this.#words, 0, vertexWords * count);
  }

  draw(scene: Scene, setting: Setting): void {
    const { gl } = this;
    this.#program.prepare(setting);
    gl.uniform2f(this.#program.uniform("span"), scene.tick - this.#firstTick, setting.style.trailTicks);
    for (const { first, count } of this.#batches) gl.drawArrays(gl.LINES, first, count);
  }

  /** Returns the number of vertices. */
  #write({ floats, words, ids, count, tick }: Frame, ticks: number, most: number): number {
    const threshold = count <= most ? 2 ** 32 : (2 ** 32 * 0.95 * most) / count;
    const [outFloats, outWords, end] = [this.#floats, this.#words, 2 * most * vertexWords];
    let out = 0;
    for (let at = 0; at < count * stride && out < end; at += stride) {
      if (Math.imul(ids[at / stride], 0x9e3779b1) >>> 0 >= threshold) continue;
      const speed = Math.sqrt(floats[at + 3] ** 2 + floats[at + 4] ** 2 + floats[at + 5] ** 2);
      for (let back = 0; back <= ticks; back += ticks, out += vertexWords) {
        for (let axis = 0; axis < 3; axis++)
          outFloats[out + axis] = floats[at + axis] - back * floats[at + word.velocity + axis];
        outFloats[out + 3] = tick - this.#firstTick - back;
        outWords[out + 4] = (words[at + word.pose] & 0xffffff) | (words[at + word.before] & 0x7000000);
        outFloats[out + 5] = speed;
      }
    }
    return out / vertexWords;
  }
}
