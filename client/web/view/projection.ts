// From the world to pixels and back. Pixels are CSS pixels, counted from the top left of the stage.
import { between, dot, minus, plus, vec, type Vec } from "../flock/space";

export interface Pixel {
  x: number;
  y: number;
}

/** A place as it appears. `scale` is the pixels to a unit there, and 0 if it is behind the eye. */
export interface Seen extends Pixel {
  scale: number;
}

export const gap = (a: Pixel, b: Pixel): number => Math.hypot(a.x - b.x, a.y - b.y);

export interface Axes {
  right: Vec;
  down: Vec;
  forward: Vec;
}

/** At a yaw of 0 it faces the top of the map. A pitch above 0 looks down. */
export function facing(yaw: number, pitch: number): Axes {
  const [x, y] = [Math.sin(yaw), -Math.cos(yaw)];
  return {
    right: vec(-y, x),
    down: vec(-x * Math.sin(pitch), -y * Math.sin(pitch), -Math.cos(pitch)),
    forward: vec(x * Math.cos(pitch), y * Math.cos(pitch), -Math.sin(pitch)),
  };
}

export function turned({ right, down, forward }: Axes, way: Vec): Vec {
  return vec(dot(way, right), dot(way, down), dot(way, forward));
}

/** A pinhole camera. In a flat world it looks straight down from a height of 1, so `focal` is the scale. */
export class Projection {
  readonly centre: Pixel;

  constructor(
    readonly axes: Axes,
    readonly eye: Vec,
    /** Pixels to a unit, at a distance of 1. */
    readonly focal: number,
    /** Nothing nearer than this is drawn. */
    readonly near: number,
    readonly width: number,
    readonly height: number,
  ) {
    this.centre = { x: width / 2, y: height / 2 };
  }

  distanceOf(at: Vec): number {
    return dot(minus(at, this.eye), this.axes.forward);
  }

  see(at: Vec): Seen {
    const { x, y, z } = turned(this.axes, minus(at, this.eye));
    if (z < this.near) return { x: Infinity, y: Infinity, scale: 0 };
    const scale = this.focal / z;
    return { x: this.centre.x + x * scale, y: this.centre.y + y * scale, scale };
  }

  /** How a short way from a place appears, in the units that lie across the view there. */
  foreshortened(at: Vec, way: Vec): Pixel {
    const place = turned(this.axes, minus(at, this.eye));
    const own = turned(this.axes, way);
    return { x: own.x - (place.x * own.z) / place.z, y: own.y - (place.y * own.z) / place.z };
  }

  /** The way from the eye through a pixel, to a distance of 1 ahead. */
  ray({ x, y }: Pixel): Vec {
    const { right, down, forward } = this.axes;
    return plus(plus(forward, right, (x - this.centre.x) / this.focal), down, (y - this.centre.y) / this.focal);
  }

  /** The point under a pixel that is as far away as another. */
  beside(pixel: Pixel, other: Vec): Vec {
    return plus(this.eye, this.ray(pixel), Math.max(this.distanceOf(other), this.near));
  }

  /** The part of a polygon that is in front of the eye. */
  loop(corners: Vec[]): Seen[] {
    const seen = corners.map((corner) => this.see(corner));
    if (seen.every((corner) => corner.scale)) return seen;
    return corners.flatMap((corner, i) => this.segment(corners.at(i - 1)!, corner) ?? []);
  }

  /** The part of a line that is in front of the eye, if any is. */
  segment(a: Vec, b: Vec): [Seen, Seen] | null {
    const [first, second] = [a, b].map((end) => this.distanceOf(end) - 1.01 * this.near);
    if (first < 0 && second < 0) return null;
    const cut = between(a, b, first / (first - second));
    return [this.see(first < 0 ? cut : a), this.see(second < 0 ? cut : b)];
  }
}
