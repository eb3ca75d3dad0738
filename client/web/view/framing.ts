// Gives the camera the world's size, and the viewpoint that the scenario suggests or the member prefers.
import type { Scene } from "../flock/scene";
import { length, minus, Space } from "../flock/space";
import type { Replica } from "../session/replica";
import { type Camera, viewpointNamed } from "./camera";

export class Framing {
  #suggestion = "";
  #lastScene: Scene | null = null;

  constructor(private readonly camera: Camera) {}

  /** Back to the suggested view, at the next call of place(). */
  startOver(): void {
    this.#suggestion = "";
  }

  /** The member's own moves hold until the scenario, its size or the viewpoint changes. */
  place({ session, layout, settings }: Replica, viewpoint: string): void {
    const { camera } = this;
    const space = new Space(layout);
    if (length(minus(space.size, camera.space.size)) > 0 || space.wraps !== camera.space.wraps) camera.space = space;
    camera.homeRadius = layout.homeRadius;
    const zoom = settings.get("view.zoom")?.number ?? 1;
    const suggestion = JSON.stringify([session, layout.scenario, space.size, viewpoint, zoom]);
    if (suggestion === this.#suggestion) return;
    this.#suggestion = suggestion;
    camera.choose(viewpointNamed(viewpoint));
    camera.zoom = zoom;
  }

  follow(scene: Scene, boidRadius: number, favourite: number | null): void {
    const last = this.#lastScene;
    const goesOn = last?.frame.snapshot.epoch === scene.frame.snapshot.epoch && scene.tick >= last.tick;
    this.#lastScene = scene;
    this.camera.follow(scene, boidRadius, goesOn ? scene.tick - last.tick : Infinity, favourite);
  }
}
