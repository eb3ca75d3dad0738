import type { Snapshot } from "boids/v1/protocol";
import type { Creature } from "./creatures";
import type { Picture } from "./picture";

/** A snapshot with its decoded boids. */
export interface Frame extends Picture {
  snapshot: Snapshot;
  tick: number;
  /** By the server's clock, in milliseconds. */
  time: number;
  creatures?: Creature[];
}

export function frameOf(snapshot: Snapshot, picture: Picture): Frame {
  return { ...picture, snapshot, tick: Number(snapshot.tick), time: Number(snapshot.timeUs) / 1000 };
}
