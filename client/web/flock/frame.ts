// A snapshot with its boids laid out as the graphics card takes them.
import type { Snapshot } from "boids/v1/protocol";
import { CompactDecoder } from "./compact";

/**
 * Where a boid's values are among its 32-bit words. `place` and `velocity` are three floats each. A pose is four signed
 * bytes: a direction of length 127, and then how far the boid banks. `before` is its direction in the frame before, and
 * then a byte with its species in the low three bits, and in the others the phase of its wings.
 */
export const word = { place: 0, velocity: 3, pose: 6, before: 7 } as const;
export const stride = 8;
/** A frame's memory has room for a whole number of batches. boid.vertex.glsl has this number too. */
export const batchSize = 512;

export interface Frame {
  snapshot: Snapshot;
  tick: number;
  /** By the server's clock, in milliseconds. */
  time: number;
  count: number;
  hasDepth: boolean;
  /** The same memory in two forms. */
  floats: Float32Array;
  words: Int32Array;
  /** Ascending. */
  ids: Uint32Array;
}

const cosines = Float32Array.from({ length: 64 }, (_, i) => Math.cos((i * Math.PI) / 32));
const sines = Float32Array.from({ length: 64 }, (_, i) => Math.sin((i * Math.PI) / 32));
const maxSpares = 4;

/** One of a pose's three directions, or its fourth byte. */
export function byteOf(pose: number, index: number): number {
  return (pose << (24 - 8 * index)) >> 24;
}

function memoryFor(boids: number): Pick<Frame, "floats" | "words" | "ids"> {
  const capacity = batchSize * Math.ceil(boids / batchSize);
  const words = new Int32Array(stride * capacity);
  return { words, floats: new Float32Array(words.buffer), ids: new Uint32Array(capacity) };
}

function writeMotions(frame: Frame, decoder: CompactDecoder, step: number): void {
  const { floats, words, count, hasDepth } = frame;
  const {
    picture: { x, y, z, dx, dy, dz, heading },
    climbs,
  } = decoder;
  const perTick = step / decoder.motionTicks;
  for (let i = 0, at = 0; i < count; i++, at += stride) {
    let aheadX = dx[i];
    let aheadY = dy[i];
    let aheadZ = hasDepth ? dz[i] : 0;
    floats[at] = x[i] * step;
    floats[at + 1] = y[i] * step;
    floats[at + 2] = hasDepth ? z[i] * step : 0;
    floats[at + 3] = aheadX * perTick;
    floats[at + 4] = aheadY * perTick;
    floats[at + 5] = aheadZ * perTick;
    if (heading[i]) {
      // A slow boid's motion is too coarse to give its climb by itself, so it is flattened.
      aheadZ = climbs ? climbs.charCodeAt(i) / 127 - 1 : aheadZ && aheadZ / Math.hypot(aheadX, aheadY, aheadZ, 2);
      const level = aheadZ ? Math.sqrt(Math.max(1 - aheadZ * aheadZ, 0)) : 1;
      aheadX = cosines[heading[i] & 63] * level;
      aheadY = sines[heading[i] & 63] * level;
    }
    const scale = 127 / Math.sqrt(aheadX * aheadX + aheadY * aheadY + aheadZ * aheadZ);
    words[at + word.pose] =
      ((aheadX * scale) & 255) | (((aheadY * scale) & 255) << 8) | (((aheadZ * scale) & 255) << 16);
  }
}

/** Gives each boid its direction in the frame before, and in depth a bank that eases after its turning. */
function writeTurns(frame: Frame, species: Int32Array, before: Frame | null): void {
  const { words, ids, count } = frame;
  const { words: old, ids: oldIds } = before ?? frame;
  const end = before?.count ?? 0;
  const ticks = frame.tick - (before?.tick ?? frame.tick);
  const eases = frame.hasDepth && ticks > 0 ? 0.25 : 0;
  const bankPerTurn = eases && 0.3 / ticks;
  for (let i = 0, at = 0, from = 0; i < count; i++, at += stride) {
    const id = ids[i];
    while (from < end && oldIds[from] < id) from++;
    const pose = words[at + word.pose];
    const last = from < end && oldIds[from] === id ? old[from * stride + word.pose] : pose;
    words[at + word.before] = (last & 0xffffff) | (species[i] << 24) | (id << 27);
    if (!frame.hasDepth) continue;
    const turn = byteOf(last, 0) * byteOf(pose, 1) - byteOf(last, 1) * byteOf(pose, 0);
    const wanted = Math.max(Math.min(turn * bankPerTurn, 127), -127);
    words[at + word.pose] = pose | (((last >> 24) + (wanted - (last >> 24)) * eases) << 24);
  }
}

/** Turns one connection's snapshots into frames. */
export class FrameMaker {
  #decoder = new CompactDecoder();
  #last: Frame | null = null;
  #spares: Frame[] = [];

  make(snapshot: Snapshot): Frame | "waiting" | "corrupt" {
    const decoder = this.#decoder;
    const outcome = decoder.decode(snapshot.compact!);
    if (outcome !== "done") return outcome;
    const { count, hasDepth } = decoder;
    const spare = this.#spares.pop();
    const { floats, words, ids } = spare && spare.ids.length >= count ? spare : memoryFor(1.125 * count);
    const [tick, time] = [Number(snapshot.tick), Number(snapshot.timeUs) / 1000];
    const frame = { snapshot, tick, time, count, hasDepth, floats, words, ids };
    ids.set(decoder.picture.id.subarray(0, count));
    writeMotions(frame, decoder, 2 ** snapshot.compact!.stepExponent);
    writeTurns(frame, decoder.picture.species, this.#last?.snapshot.epoch === snapshot.epoch ? this.#last : null);
    return (this.#last = frame);
  }

  /** Its memory will be written again. */
  recycle(frame: Frame): void {
    if (frame !== this.#last && this.#spares.length < maxSpares) this.#spares.push(frame);
  }
}
