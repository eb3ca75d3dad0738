// The boids of one snapshot, in the form that the decoder works on and the graphics card takes.
// boid.vertex.glsl reads the same layout.

/**
 * Where a boid's values are among its 32-bit words. `place`, `motion` and `lastMotion` are x, y and z in whole steps,
 * as in docs/compact.md. `bytes` holds, from the lowest: the heading, the last heading, the climb and the species.
 * `turning` is a float: in depth, about how many radians the boid has lately turned in a snapshot.
 * It is an enum because esbuild then writes the numbers into the loops.
 */
export enum Word {
  place = 0,
  id = 3,
  motion = 4,
  bytes = 7,
  lastMotion = 8,
  turning = 11,
  /** From one boid to the next. */ stride = 12,
}
/** The memory has room for a whole number of batches. */
export const batchSize = 512;

export interface Picture {
  /** The same memory in two forms. The boids ascend by id. */
  words: Int32Array;
  floats: Float32Array;
  count: number;
  /** Units. */
  step: number;
  motionTicks: number;
  hasDepth: boolean;
  hasClimbs: boolean;
}

export function memoryFor(boids: number): Pick<Picture, "words" | "floats"> {
  const words = new Int32Array(Word.stride * batchSize * Math.ceil(boids / batchSize));
  return { words, floats: new Float32Array(words.buffer) };
}

/** The first of the first `count` rows whose id is not below this one. */
export function firstRowFrom(words: Int32Array, count: number, id: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (words[middle * Word.stride + Word.id] >>> 0 < id) low = middle + 1;
    else high = middle;
  }
  return low;
}
