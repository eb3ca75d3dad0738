// The boid that the member inspects. The server works out what it senses, again and again.
import type { Inspection } from "boids/v1/world";
import type { Scene } from "../flock/scene";
import { plus, type Vec, vecOf } from "../flock/space";
import type { Session } from "../session/session";
import { sentence } from "../words";
import type { Camera } from "./camera";

export class Inspector {
  /** Null while no boid is inspected, and until the server has answered. */
  shown: Inspection | null = null;
  /** Whether the camera keeps it in the middle. */
  follows = false;
  /** Counts the member's own picks. */
  picks = 0;
  #wanted: { id?: number; isOwn?: boolean } | null = null;
  #shownTick = 0;
  #isAsking = false;
  #askedFor: unknown = null;
  #isZooming = false;

  constructor(
    private readonly session: Session,
    private readonly tell: (text: string) => void,
  ) {}

  /** Without an id, the server picks any boid. */
  pick(id?: number): void {
    this.drop();
    this.#wanted = { id, isOwn: true };
    this.follows = this.#isZooming = true;
    this.picks++;
  }

  /** Another member's pick, which leaves the camera to that member. */
  share(id?: number): void {
    this.drop();
    this.#wanted = { id };
  }

  /** The camera stops following a boid that another member picked. */
  stopFollowingShared(): void {
    if (!this.#wanted?.isOwn) this.follows = false;
  }

  drop(): void {
    this.#wanted = this.shown = this.#askedFor = null;
    this.#isZooming = false;
  }

  /** Where the inspected boid is in a scene, which may be a sample without it. */
  positionIn(scene: Scene): Vec | null {
    if (this.shown?.epoch !== scene.frame.snapshot.epoch) return null;
    const row = scene.rowOf(this.shown.id);
    if (row !== null) return scene.position(row);
    return scene.space.wrapped(plus(vecOf(this.shown.at), vecOf(this.shown.velocity), scene.tick - this.#shownTick));
  }

  update(scene: Scene, camera: Camera): void {
    if (this.#wanted && !this.#isAsking && this.#askedFor !== scene.frame && this.session.isOnline) {
      this.#askedFor = scene.frame;
      void this.#ask();
    }
    const at = this.positionIn(scene);
    if (!at || !this.follows || camera.rides) return;
    camera.lookAt(at);
    if (!this.#isZooming) return;
    // Toward the zoom at which the widest range fills most of the picture.
    const widest = Math.max(
      20 * this.session.replica!.layout.boidRadius,
      ...this.shown!.ranges.map((each) => each.radius),
    );
    const factor = (0.36 * Math.min(camera.width, camera.height)) / widest / camera.scale;
    const before = camera.zoom;
    if (factor > 1.02) camera.zoomBy(factor ** 0.3);
    this.#isZooming = camera.zoom > before;
  }

  async #ask(): Promise<void> {
    const wanted = this.#wanted!;
    this.#isAsking = true;
    const { inspection, error, tick } = await this.session.askQuietly({ inspect: { id: wanted.id, forces: true } });
    this.#isAsking = false;
    if (wanted !== this.#wanted || error?.code === "CODE_UNAVAILABLE") return;
    // In a new epoch the id is another boid's.
    if (!inspection || (this.shown && this.shown.epoch !== inspection.epoch)) {
      if (wanted.isOwn)
        this.tell(this.shown || !error ? "The boid that you inspected is gone." : sentence(error.message));
      return this.drop();
    }
    wanted.id = inspection.id;
    this.shown = inspection;
    this.#shownTick = Number(tick);
  }
}
