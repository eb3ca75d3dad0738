// A line that is drawn freehand on the world, for a wall or a zone.
import type { Path, Thing } from "boids/v1/world";
import { gapFromLine, pathOf, simplified, simplifiedLoop } from "../flock/figure";
import { between, vec, type Vec } from "../flock/space";
import type { Camera } from "../view/camera";
import { gap, type Pixel } from "../view/projection";
import { levelPoint } from "./picking";

/** So many fit in a player's message. */
const maxCorners = 1500;
/** A hand that means a straight line strays from it by up to this many pixels, or this share of its length. */
const wobble = { pixels: 4, share: 0.03 };

export class Sketch {
  readonly #points: Vec[] = [];
  readonly #unitsToAPixel: number;
  #last: Vec;
  #touchesWorld = false;

  constructor(
    private readonly camera: Camera,
    private readonly start: Vec,
  ) {
    this.#unitsToAPixel = 1 / (camera.projection.see(start).scale || camera.scale);
    this.#add((this.#last = start));
  }

  get touchesWorld(): boolean {
    return this.#touchesWorld;
  }

  /** Whether, as a loop, it is more than a line. */
  get hasInside(): boolean {
    return simplifiedLoop(this.#points, wobble.pixels * this.#unitsToAPixel).length > 2 && !this.#isStraight;
  }

  get outline(): Path[] {
    return [pathOf(this.#thinned(simplifiedLoop))];
  }

  /** Null if it has no length. */
  get wall(): Pick<Thing, "at" | "to" | "via"> | null {
    const corners = this.#thinned(simplified);
    const [at, to] = [corners[0], corners.at(-1)!].map(({ x, y }) => ({ x, y }));
    if (!this.#isStraight) return { at, to, via: pathOf(corners.slice(1, -1)) };
    return gap(at, to) > 0 ? { at, to } : null;
  }

  extend(pixel: Pixel): void {
    this.#add(levelPoint(this.camera, pixel, this.start));
  }

  get #isStraight(): boolean {
    const [first, last] = [this.#points[0], this.#points.at(-1)!];
    const slack = Math.max(wobble.pixels * this.#unitsToAPixel, wobble.share * gap(first, last));
    return this.#points.every((point) => gapFromLine(first, last, point) <= slack);
  }

  /** What is drawn outside the world runs along its edge. */
  #add(point: Vec): void {
    const { space } = this.camera;
    const isOver = (part: number): boolean => space.contains({ ...between(this.#last, point, part), z: 0 });
    this.#touchesWorld ||= [0.25, 0.5, 0.75, 1].some(isOver);
    this.#last = point;
    this.#points.push(space.inside(vec(point.x, point.y)));
  }

  #thinned(simplify: typeof simplified): Vec[] {
    for (let pixels = 1; ; pixels *= 2) {
      const corners = simplify(this.#points, pixels * this.#unitsToAPixel);
      if (corners.length <= maxCorners) return corners;
    }
  }
}
