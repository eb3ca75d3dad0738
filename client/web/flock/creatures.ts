// A game's creatures. They come as a picture of their own, and are few enough to be objects.
import type { Leader } from "boids/v1/world";
import type { Frame } from "./frame";
import { Scene } from "./scene";
import { length, scaled, type Space } from "./space";

/** It has its player's id. Its velocity is never zero, so it is also its heading. */
export type Creature = Pick<Leader, "id" | "at" | "velocity">;

export function creaturesIn(space: Space, picture: Frame): Creature[] {
  const scene = new Scene(space, picture);
  return Array.from({ length: picture.count }, (_, row) => ({
    id: scene.id(row),
    at: scene.position(row),
    velocity: scaled(scene.heading(row), Math.max(length(scene.velocity(row)), 1e-3)),
  }));
}
