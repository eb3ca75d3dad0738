// Points and ways in the world, and the box that holds them.
import type { Layout, Point } from "boids/v1/world";

export interface Vec {
  x: number;
  y: number;
  z: number;
}

export const axes = ["x", "y", "z"] as const;

export const vec = (x = 0, y = 0, z = 0): Vec => ({ x, y, z });
export const plus = (a: Vec, b: Vec, times = 1): Vec => vec(a.x + b.x * times, a.y + b.y * times, a.z + b.z * times);
export const minus = (a: Vec, b: Vec): Vec => plus(a, b, -1);
export const scaled = (a: Vec, factor: number): Vec => plus(vec(), a, factor);
export const dot = (a: Vec, b: Vec): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const length = (a: Vec): number => Math.hypot(a.x, a.y, a.z);
export const unit = (a: Vec): Vec => scaled(a, 1 / (length(a) || 1));
export const between = (a: Vec, b: Vec, part: number): Vec => plus(a, minus(b, a), part);
export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);
export const vecOf = (point: Point | undefined): Vec => vec(point?.x, point?.y, point?.z);

export class Space {
  readonly size: Vec;
  readonly centre: Vec;
  /** The size along each axis that wraps, and 0 along the others. */
  readonly period: Vec;

  constructor(layout: Pick<Layout, "width" | "height" | "depth" | "wraps" | "wrappedAxes">) {
    this.size = vec(layout.width, layout.height, layout.depth);
    this.centre = scaled(this.size, 0.5);
    this.period = vec(...axes.map((axis) => (layout.wraps || layout.wrappedAxes?.[axis] ? this.size[axis] : 0)));
  }

  /** Whether any axis does. */
  get wraps(): boolean {
    return this.period.x + this.period.y + this.period.z > 0;
  }

  get hasDepth(): boolean {
    return this.size.z > 0;
  }

  contains(at: Vec): boolean {
    return axes.every((axis) => at[axis] >= 0 && at[axis] <= this.size[axis]);
  }

  /** The nearest point that it contains. */
  inside(at: Vec): Vec {
    return vec(...axes.map((axis) => clamp(at[axis], 0, this.size[axis])));
  }

  wrapped(at: Vec): Vec {
    return this.#shifted(at, Math.floor);
  }

  /** The shortest way, which may cross an edge that wraps. */
  offset(from: Vec, to: Vec): Vec {
    return this.#shifted(minus(to, from), Math.round);
  }

  /** One that has no z is at mid-depth. */
  positionOf(point: Point | undefined): Vec {
    return vec(point?.x, point?.y, this.hasDepth ? (point?.z ?? this.centre.z) : 0);
  }

  pointAt({ x, y, z }: Vec): Point {
    return this.hasDepth ? { x, y, z } : { x, y };
  }

  #shifted(at: Vec, whole: (sizes: number) => number): Vec {
    if (!this.wraps) return at;
    const along = (place: number, period: number): number => (period ? place - period * whole(place / period) : place);
    return vec(along(at.x, this.period.x), along(at.y, this.period.y), along(at.z, this.period.z));
  }
}
