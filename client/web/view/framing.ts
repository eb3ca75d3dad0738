// Gives the camera the world's size, and the viewpoint that the scenario suggests or the member prefers.
import type { Scene } from "../flock/scene";
import { Space } from "../flock/space";
import type { Replica } from "../session/replica";
import { type Camera, viewpointNamed } from "./camera";

export class Framing {
  #world = "";
  #viewpoint = "";
  #zoom = 1;
  #lastScene: Scene | null = null;

  constructor(private readonly camera: Camera) {}

  /** Back to the suggested view, at the next call of place(). */
  startOver(): void {
    this.#viewpoint = "";
  }

  /**
   * The member's own moves hold until the viewpoint changes, or the world does. It returns whether the world has.
   * Unless the member has chosen the viewpoint, a game in depth is shown whole, so that no player is out of sight.
   */
  place({ session, layout, settings, game }: Replica, wanted: string, isChosen: boolean): boolean {
    const { camera } = this;
    const space = new Space(layout);
    if (JSON.stringify(space) !== JSON.stringify(camera.space)) camera.space = space;
    camera.homeRadius = layout.homeRadius;
    const showsAll = game && space.hasDepth && !isChosen;
    const [viewpoint, zoom] = showsAll ? ["above", 1] : [wanted, settings.get("view.zoom")?.number ?? 1];
    const world = JSON.stringify([session, layout.scenario, space.size]);
    const isNew = world !== this.#world;
    if (isNew || viewpoint !== this.#viewpoint) {
      camera.choose(viewpointNamed(viewpoint));
      camera.zoom = zoom;
    } else {
      camera.zoom *= zoom / this.#zoom;
    }
    [this.#world, this.#viewpoint, this.#zoom] = [world, viewpoint, zoom];
    return isNew;
  }

  follow(scene: Scene, boidRadius: number, favourite: number | null): void {
    const last = this.#lastScene;
    const goesOn = last?.frame.snapshot.epoch === scene.frame.snapshot.epoch && scene.tick >= last.tick;
    this.#lastScene = scene;
    this.camera.follow(scene, boidRadius, goesOn ? scene.tick - last.tick : Infinity, favourite);
  }
}
