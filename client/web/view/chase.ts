// A player's camera. It looks from above, and keeps up with the player's creature.
import { between, clamp, vec, type Vec } from "../flock/space";
import type { Camera } from "./camera";

/** Pixels to a unit, on a screen that is too small to show most of the world. */
const leastScale = 0.65;
/** Times the scale that fits the world, on a larger one. */
const usualZoom = 1.12;
/** It may look this many pixels beyond an edge, so that a creature there is clear of the scores. */
const overshoot = { small: 150, large: 70 };
const lagMs = 160;

export class Chase {
  #at: Vec | null = null;

  constructor(private readonly camera: Camera) {}

  /** With no creature, it shows the whole world. */
  follow(creature: Vec | undefined, elapsed: number): void {
    const { camera } = this;
    const { size, centre } = camera.space;
    camera.choose("above");
    if (!creature) return void (this.#at = null);
    const scale = Math.max(usualZoom * camera.scale, leastScale);
    const beyond = overshoot[scale > leastScale ? "large" : "small"];
    const along = (axis: "x" | "y", pixels: number): number => {
      const margin = Math.min((pixels / 2 - beyond) / scale, centre[axis]);
      return clamp(creature[axis], margin, size[axis] - margin);
    };
    const wanted = vec(along("x", camera.width), along("y", camera.height), creature.z);
    this.#at = between(this.#at ?? wanted, wanted, 1 - Math.exp(-elapsed / lagMs));
    camera.lookAt(this.#at);
    camera.zoom *= scale / camera.scale;
  }
}
