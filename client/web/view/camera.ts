// Where the member looks. Its viewpoints and zoom mean what the viewer's do, so either can follow the other.
import type { View } from "boids/v1/protocol";
import type { Outlook } from "boids/v1/world";
import shared from "../../shared.json";
import type { Scene } from "../flock/scene";
import type { Shot } from "../flock/shot";
import { axes, clamp, length, minus, plus, Space, vec, type Vec, vecOf } from "../flock/space";
import { facing, type Pixel, Projection, turned } from "./projection";
import { Subject } from "./subject";

const straightDown = Math.PI / 2;
/** From the ground, a subject that is this far up leaves the horizon just in the picture. */
const highestElevation = 0.28;

export const viewpoints = shared.firstYawAndPitch;
export type Viewpoint = keyof typeof viewpoints;

export function viewpointNamed(name: string | undefined): Viewpoint {
  return name !== undefined && Object.hasOwn(viewpoints, name) ? (name as Viewpoint) : "orbit";
}

export class Camera {
  space = new Space({ width: 1, height: 1, wraps: false });
  homeRadius = 0;
  width = 1;
  height = 1;
  viewpoint: Viewpoint = "orbit";
  /** How much nearer it is than its viewpoint would be. */
  zoom = 1;
  /** Whether a flat world may be shown on its side, if it is then much larger. */
  mayTurn = false;
  /** Counts the member's own moves. */
  moves = 0;
  #yaw = 0;
  #pitch = 0;
  #subject = new Subject(vec(), vec());
  /** It stays where it was put, and follows nothing. */
  #isPinned = false;
  #isDirected = false;

  /** Whether it takes the scenario's shots. The scripted viewpoint does, until the member moves it. */
  get isDirected(): boolean {
    return this.#isDirected;
  }

  get ridden(): number | null {
    return this.#subject.ridden;
  }

  get rides(): boolean {
    return this.viewpoint === "ride" && this.space.hasDepth && !this.#isPinned;
  }

  get followsFlock(): boolean {
    return !this.#isPinned && (this.viewpoint === "follow" || (this.viewpoint === "ground" && this.space.hasDepth));
  }

  /** What is in the middle of the picture. */
  get target(): Vec {
    return this.space.hasDepth ? this.#subject.centre : { ...this.projection.eye, z: 0 };
  }

  /** About how far what it shows reaches from the target. */
  get subjectRadius(): number {
    return this.rides ? 4 * this.#subject.halfSize.x : this.#subject.halfSize.x / 2;
  }

  /** Pixels to a unit, at the target. */
  get scale(): number {
    return this.projection.see(this.target).scale;
  }

  get projection(): Projection {
    return this.space.hasDepth ? this.#perspective().projection : this.#map();
  }

  choose(viewpoint: Viewpoint): void {
    this.viewpoint = viewpoint;
    this.zoom = 1;
    [this.#yaw, this.#pitch] = viewpoints[viewpoint];
    this.#isPinned = false;
    this.#isDirected = viewpoint === "scripted";
    this.#subject = this.#firstSubject();
  }

  direct({ zoom, script }: Shot): void {
    if (!this.#isDirected) return;
    this.zoom = zoom;
    this.#subject = new Subject(script?.at ?? this.space.centre, this.space.centre);
    [this.#yaw, this.#pitch] = script ? [script.turn, script.tilt] : viewpoints.scripted;
  }

  /** Keeps up with the flock or with one boid, if the viewpoint does. */
  follow(scene: Scene, boidRadius: number, ticks: number, favourite: number | null): void {
    if (!scene.frame.count) return;
    if (this.rides) this.#subject.ride(scene, boidRadius, ticks, favourite);
    if (this.followsFlock) this.#subject.followFlock(scene, boidRadius, ticks, this.viewpoint === "ground" ? 2.1 : 2.9);
  }

  /** The scale stays as it is. */
  lookAt(point: Vec): void {
    const scale = this.#isPinned ? null : this.scale;
    this.#isPinned = true;
    this.#isDirected = false;
    this.#subject = new Subject(this.space.inside(point), this.#firstSubject().halfSize);
    if (scale) this.zoom *= scale / this.scale;
  }

  pan({ x, y }: Pixel): void {
    const { projection } = this;
    this.moves++;
    this.lookAt(projection.beside({ x: projection.centre.x - x, y: projection.centre.y - y }, this.target));
  }

  /** Pans a flat world, and orbits one with depth. */
  drag(pixels: Pixel): void {
    if (!this.space.hasDepth) return this.pan(pixels);
    const radians = 3 / Math.min(this.width, this.height);
    const { lowestPitch } = this.#perspective();
    if (this.#isDirected) this.lookAt(this.target);
    this.moves++;
    this.#yaw += pixels.x * radians;
    this.#pitch = Math.min(Math.max(this.#pitch, lowestPitch) + pixels.y * radians, straightDown);
    if (this.#pitch <= lowestPitch) this.#pitch = -straightDown; // It stays on the ground.
  }

  /** In a flat world, what is at the pixel stays there. */
  zoomBy(factor: number, pixel?: Pixel): void {
    const anchor = pixel && !this.space.hasDepth ? this.projection.beside(pixel, vec()) : null;
    if (anchor || this.#isDirected) this.lookAt(this.target);
    this.moves++;
    this.zoom = clamp(this.zoom * factor, 0.25, this.space.hasDepth ? 500 : Math.max(40, 40 / this.#fittingScale));
    if (anchor) this.lookAt(plus(this.target, minus(anchor, this.projection.beside(pixel!, vec()))));
  }

  get outlook(): Outlook {
    // Each member has the shot.
    if (this.#isDirected) return { camera: this.viewpoint, zoom: 1, yaw: 0, pitch: 0, followsBoid: false };
    const at = this.#isPinned ? this.space.pointAt(this.#subject.centre) : undefined;
    return { camera: this.viewpoint, at, zoom: this.zoom, yaw: this.#yaw, pitch: this.#pitch, followsBoid: false };
  }

  adopt({ camera, at, zoom, yaw, pitch, followsBoid }: Outlook): void {
    const viewpoint = viewpointNamed(camera);
    const pins = at !== undefined || (followsBoid && !(viewpoint === "ride" && this.space.hasDepth));
    if (viewpoint !== this.viewpoint || pins !== this.#isPinned) this.choose(viewpoint);
    if (pins) this.lookAt(at ? vecOf(at) : this.target);
    if (this.#isDirected) return;
    [this.zoom, this.#yaw, this.#pitch] = [clamp(zoom || 1, 0.2, 1e6), yaw, pitch];
  }

  /** What to ask the server for. It is rounded, so that it changes seldom and is shared with other members. */
  get view(): Omit<View, "budget"> {
    const pixelsPerUnit = 2 ** Math.ceil(Math.log2(this.scale * (this.space.hasDepth ? 1.5 : 1)));
    const corners = this.#seenCorners();
    const [xs, ys] = [corners.map((each) => each.x), corners.map((each) => each.y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { size } = this.space;
    // To follow the flock, it must see all of it.
    if (this.followsFlock || (left <= 0 && top <= 0 && right >= size.x && bottom >= size.y)) return { pixelsPerUnit };
    const grid = 2 ** Math.floor(Math.log2(Math.max(right - left, bottom - top) / 8));
    const [down, up] = [Math.floor, Math.ceil].map((whole) => (value: number) => whole(value / grid) * grid);
    return { min: { x: down(left), y: down(top) }, max: { x: up(right), y: up(bottom) }, pixelsPerUnit };
  }

  /** Points that enclose, as seen from above, all that is in the picture. */
  #seenCorners(): Vec[] {
    const { projection, space, width, height } = this;
    const { eye } = projection;
    const rays = [0, height].flatMap((y) => [0, width].map((x) => projection.ray({ x, y })));
    const far = length(minus(eye, space.centre)) + length(space.size);
    const reach = Math.max(...rays.map((ray) => (ray.z < 0 ? Math.min(eye.z / -ray.z, far) : far)));
    return [eye, ...rays.map((ray) => plus(eye, ray, reach))];
  }

  /** Until it has boids to follow, the home range says where they will be. */
  #firstSubject(): Subject {
    const { centre } = this.space;
    if (!this.homeRadius || this.viewpoint === "orbit" || this.viewpoint === "scripted")
      return new Subject(centre, centre);
    const radius = Math.max(this.homeRadius, 0.45 * Math.min(centre.x, centre.y));
    const halfSize = vec(
      Math.min(centre.x, 1.3 * radius),
      Math.min(centre.y, 1.3 * radius),
      Math.min(centre.z, radius / 2),
    );
    return new Subject(centre, halfSize);
  }

  get #isTurned(): boolean {
    const [{ width, height }, { x, y }] = [this, this.space.size];
    if (!this.mayTurn || this.viewpoint === "scripted") return false;
    return Math.min(width / y, height / x) > 1.25 * Math.min(width / x, height / y);
  }

  /** The picture's pixels along the world's x and y. */
  get #sides(): number[] {
    return this.#isTurned ? [this.height, this.width] : [this.width, this.height];
  }

  get #fittingScale(): number {
    const [width, height] = this.#sides;
    return Math.min(width / this.space.size.x, height / this.space.size.y);
  }

  #map(): Projection {
    const [width, height] = this.#sides;
    const { size } = this.space;
    let { x, y } = this.#subject.centre;
    let scale = this.#fittingScale * this.zoom;
    if (this.followsFlock) {
      scale = Math.max(scale, (this.zoom * Math.min(width, height)) / 2 / this.#subject.halfSize.x);
      // It shows no more of what is beyond the edges than it must.
      const [marginX, marginY] = [Math.min(width / scale, size.x) / 2, Math.min(height / scale, size.y) / 2];
      [x, y] = [clamp(x, marginX, size.x - marginX), clamp(y, marginY, size.y - marginY)];
    }
    const turn = this.viewpoint === "scripted" ? this.#yaw : 0;
    const right = this.#isTurned ? vec(0, -1) : vec(Math.cos(turn), Math.sin(turn));
    const down = vec(0 - right.y, right.x);
    return new Projection({ right, down, forward: vec(0, 0, -1) }, vec(x, y, 1), scale, 0.5, this.width, this.height);
  }

  /** It goes by the viewpoint's own angles, so that turning does not change the distance. */
  #fittingDistance(focal: number): number {
    const { centre, halfSize, isFound, ridden } = this.#subject;
    if (ridden !== null) return halfSize.x;
    const isGrounded = this.viewpoint === "ground";
    const [yaw, pitch] = viewpoints[this.viewpoint];
    const first = facing(yaw, isGrounded ? -highestElevation : pitch);
    const nearness = isFound ? 0.3 : 1; // A flock does not fill the corners of its box, as a world does.
    let distance = isGrounded ? centre.z / highestElevation : 0;
    for (let corner = 0; corner < 8; corner++) {
      const at = turned(first, vec(...axes.map((axis, bit) => ((corner >> bit) & 1 ? 1 : -1) * halfSize[axis])));
      const across = Math.max(Math.abs(at.x) / this.width, Math.abs(at.y) / this.height);
      distance = Math.max(distance, (across * focal) / 0.48 - at.z * nearness);
    }
    return distance;
  }

  /** At the lowest pitch the eye is on the ground. */
  #perspective(): { projection: Projection; lowestPitch: number } {
    const { centre, heading, ridden } = this.#subject;
    const isRiding = ridden !== null;
    const focal = (isRiding ? 0.9 : 1.4) * this.height;
    const distance = Math.max(this.#fittingDistance(focal) / this.zoom, 1e-3);
    const lowestPitch = Math.asin(clamp(0.01 - centre.z / distance, -0.98, 1));
    const yaw = this.#yaw + (isRiding ? Math.atan2(heading.x, -heading.y) : 0);
    const own = facing(yaw, clamp(this.#pitch - heading.z / 2, lowestPitch, straightDown));
    const near = distance * (isRiding ? 0.3 : 0.02);
    const projection = new Projection(own, plus(centre, own.forward, -distance), focal, near, this.width, this.height);
    return { projection, lowestPitch };
  }
}
