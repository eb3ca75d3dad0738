// Gives the camera the world's size, and the viewpoint that the scenario suggests or the member prefers.
import type { Scene } from "../flock/scene";
import { Space } from "../flock/space";
import type { Replica } from "../session/replica";
import { type Camera, viewpointNamed } from "./camera";

export class Framing {
  #world = "";
  #viewpoint = "";
  #zoom = 1;
  #ignoresZoom = false;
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
  place({ session, layout, game }: Replica, wanted: string, isChosen: boolean, isPlaying = false): boolean {
    const { camera } = this;
    const space = new Space(layout);
    if (JSON.stringify(space) !== JSON.stringify(camera.space)) camera.space = space;
    camera.homeRadius = game ? 0 : layout.homeRadius; // Players go beyond it.
    const showsAll = Boolean(game) && space.hasDepth && !isChosen;
    let viewpoint = showsAll ? "above" : wanted;
    // The replica is a little ahead of the scene, which has the shot.
    if (viewpoint === "scripted" && !isChosen) viewpoint = this.#viewpoint || "orbit";
    if (viewpoint === "scripted" && isPlaying) viewpoint = "orbit";
    if (this.#lastScene?.shot.script && !isChosen && !isPlaying) viewpoint = "scripted";
    const world = JSON.stringify([session, layout.scenario, space.size]);
    const isNew = world !== this.#world;
    if (isNew || viewpoint !== this.#viewpoint) {
      camera.choose(viewpointNamed(viewpoint));
      this.#zoom = 1;
    }
    [this.#world, this.#viewpoint, this.#ignoresZoom] = [world, viewpoint, showsAll];
    return isNew;
  }

  follow(scene: Scene, boidRadius: number, favourite: number | null): void {
    const last = this.#lastScene;
    const goesOn = last?.frame.snapshot.epoch === scene.frame.snapshot.epoch && scene.tick >= last.tick;
    this.#lastScene = scene;
    const { shot } = scene;
    if (this.#viewpoint !== "scripted") {
      const zoom = this.#ignoresZoom ? 1 : shot.zoom;
      this.camera.zoom *= zoom / this.#zoom;
      this.#zoom = zoom;
    } else if (last?.frame.snapshot.epoch !== scene.frame.snapshot.epoch) {
      this.camera.choose("scripted"); // A reset plays the script again.
    }
    this.camera.direct(shot);
    this.camera.follow(scene, boidRadius, goesOn ? scene.tick - last.tick : Infinity, favourite);
  }
}
