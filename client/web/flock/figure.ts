// A placed thing's shape as seen from above: a disc, a thick line or an outline. All its points have a z of 0.
import type { Box, Path, Thing } from "boids/v1/world";
import { between, clamp, dot, minus, plus, vec, type Vec } from "./space";

export function cornersOf(path: Path | undefined): Vec[] {
  const xy = path?.xy ?? [];
  return Array.from({ length: xy.length >> 1 }, (_, i) => vec(xy[2 * i], xy[2 * i + 1]));
}

export const pathOf = (corners: Vec[]): Path => ({ xy: corners.flatMap(({ x, y }) => [x, y]) });

/** Of points in the world, or of pixels. */
export function boxRound(points: { x: number; y: number }[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points) {
    [left, right] = [Math.min(left, x), Math.max(right, x)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  }
  return { left, top, width: right - left, height: bottom - top };
}

export const middleOf = ({ left, top, width, height }: Box): Vec => vec(left + width / 2, top + height / 2);

export function grown({ left, top, width, height }: Box, across: number, down = across): Box {
  return { left: left - across, top: top - down, width: width + 2 * across, height: height + 2 * down };
}

/** Clockwise from the top left. */
export function cornersOfBox({ left, top, width, height }: Box, z = 0): Vec[] {
  return [vec(left, top, z), vec(left + width, top, z), vec(left + width, top + height, z), vec(left, top + height, z)];
}

/** How far along a line, from 0 to 1, it is nearest to a point. */
function partNearest(from: Vec, to: Vec, point: Vec): number {
  const [x, y] = [to.x - from.x, to.y - from.y];
  return clamp(((point.x - from.x) * x + (point.y - from.y) * y) / (x * x + y * y || 1), 0, 1);
}

export function gapFromLine(from: Vec, to: Vec, point: Vec): number {
  const part = partNearest(from, to, point);
  const [x, y] = [from.x + (to.x - from.x) * part - point.x, from.y + (to.y - from.y) * part - point.y];
  return Math.sqrt(x * x + y * y);
}

const cross = (a: Vec, b: Vec): number => a.x * b.y - a.y * b.x;

/** Leaves out corners, so that the path strays by at most `tolerance`. It is Douglas and Peucker's method. */
export function simplified(path: Vec[], tolerance: number): Vec[] {
  if (path.length < 3) return path;
  const [kept, ends] = [[path[0]], [path.length - 1]];
  for (let start = 0; ends.length; ) {
    const end = ends[ends.length - 1];
    let [furthest, most] = [start, tolerance];
    for (let i = start + 1; i < end; i++) {
      const gap = gapFromLine(path[start], path[end], path[i]);
      if (gap > most) [furthest, most] = [i, gap];
    }
    if (furthest === start) kept.push(path[(start = ends.pop()!)]);
    else ends.push(furthest);
  }
  return kept;
}

export const simplifiedLoop = (loop: Vec[], tolerance: number): Vec[] =>
  simplified([...loop, loop[0]], tolerance).slice(0, -1);

/** The rim of all that is within a radius of a path, as a loop. A half turn takes `steps` sides. */
export function rimOf(path: Vec[], radius: number, steps = 12): Vec[] {
  const tour = [...path, ...path.slice(1, -1).reverse()];
  return tour.flatMap((corner, i) => {
    const [before, after] = [minus(corner, tour.at(i - 1)!), minus(tour[(i + 1) % tour.length], corner)];
    const isEnd = i === 0 || i === path.length - 1;
    const turn =
      path.length === 1 ? 2 * Math.PI : isEnd ? Math.PI : Math.atan2(cross(before, after), dot(before, after));
    const at = (part: number, reach: number): Vec => {
      const angle = Math.atan2(before.y, before.x) - Math.PI / 2 + turn * part;
      return plus(corner, vec(Math.cos(angle), Math.sin(angle)), reach);
    };
    const sides = Math.round((steps * turn) / Math.PI);
    if (sides < 1) return [at(0.5, radius / Math.max(Math.cos(turn / 2), 0.5))];
    return Array.from({ length: sides + 1 }, (_, side) => at(side / sides, radius));
  });
}

const figures = new WeakMap<Thing, Figure>();

export class Figure {
  /** Otherwise it is all that is within `radius` of its one path, which for a disc has one corner. */
  readonly isOutline: boolean;
  readonly paths: Vec[][];
  readonly radius: number;
  /** Round the paths, without the radius. */
  readonly box: Box;
  readonly #loops = new Map<number, Vec[][]>();

  /** It is worked out once, since a thing that changes is a new object. */
  static of(thing: Thing): Figure {
    if (!figures.has(thing)) figures.set(thing, new Figure(thing));
    return figures.get(thing)!;
  }

  private constructor({ at, to, via, radius, zone }: Thing) {
    this.isOutline = Boolean(zone?.outline.length);
    this.paths = this.isOutline
      ? zone!.outline.map(cornersOf)
      : [[vec(at?.x, at?.y), ...cornersOf(via), ...(to ? [vec(to.x, to.y)] : [])]];
    this.radius = this.isOutline ? 0 : (radius ?? 0);
    this.box = boxRound(this.paths.flat());
  }

  /** Whether it has corners besides `at` and `to`, which every change sends to every member. */
  get isDrawn(): boolean {
    return this.isOutline || this.paths[0].length > 2;
  }

  /** Its edge, to within about `tolerance`, or as much more as it takes to have at most `most` corners. */
  loops(tolerance: number, most = Infinity): Vec[][] {
    const steps = (level: number): number => clamp(Math.ceil(1.5 * Math.sqrt(this.radius / 2 ** level)), 4, 48);
    for (let level = Math.floor(Math.log2(tolerance)); ; level++) {
      const loops =
        this.#loops.get(level) ??
        (this.isOutline
          ? this.paths.map((path) => simplifiedLoop(path, 2 ** level)).filter((loop) => loop.length > 1)
          : [rimOf(simplified(this.paths[0], 2 ** level), this.radius, steps(level))]);
      this.#loops.set(level, loops);
      if (loops.reduce((sum, loop) => sum + loop.length, 0) <= most) return loops;
    }
  }

  encloses(point: Vec): boolean {
    if (!this.isOutline) return this.approach(point, point).gap <= 0;
    let isInside = false;
    this.#forEachSide((a, b) => {
      if (a.y <= point.y !== b.y <= point.y && a.x + ((b.x - a.x) * (point.y - a.y)) / (b.y - a.y) > point.x)
        isInside = !isInside;
    });
    return isInside;
  }

  /** Where a line first comes nearest to its edge, as seen from above. Within the radius, the gap is below 0. */
  approach(from: Vec, to: Vec): { at: Vec; gap: number } {
    const way = minus(to, from);
    let [least, first] = [Infinity, 0];
    const note = (gap: number, part: number): void => {
      if (gap < least || (gap === least && part < first)) [least, first] = [gap, part];
    };
    this.#forEachSide((a, b) => {
      note(gapFromLine(a, b, from), 0);
      if (!way.x && !way.y) return;
      note(gapFromLine(a, b, to), 1);
      for (const end of [a, b]) note(gapFromLine(from, to, end), partNearest(from, to, end));
      const [side, start] = [minus(b, a), minus(a, from)];
      const [part, along] = [cross(start, side) / cross(way, side), cross(start, way) / cross(way, side)];
      if (part >= 0 && part <= 1 && along >= 0 && along <= 1) note(0, part);
    });
    return { at: between(from, to, first), gap: least - this.radius };
  }

  #forEachSide(visit: (a: Vec, b: Vec) => void): void {
    for (const path of this.paths)
      path.forEach((corner, i) => visit(corner, path[i + 1] ?? (this.isOutline ? path[0] : corner)));
  }
}
