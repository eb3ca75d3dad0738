import type { Snapshot } from "boids/v1/protocol";
import type { Picture } from "./picture";

/** A snapshot with its decoded boids. */
export interface Frame extends Picture {
  snapshot: Snapshot;
  tick: number;
  /** By the server's clock, in milliseconds. */
  time: number;
}

export function frameOf(snapshot: Snapshot, picture: Picture): Frame {
  return { ...picture, snapshot, tick: Number(snapshot.tick), time: Number(snapshot.timeUs) / 1000 };
}
