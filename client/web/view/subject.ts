// What a camera keeps in its frame when it follows: a box round the flock, or one boid.
import type { Scene } from "../flock/scene";
import { between, length, minus, plus, scaled, vec, type Vec } from "../flock/space";

/** How much of the way to go after `ticks`, to lag by `lag` ticks. */
function easing(ticks: number, lag: number): number {
  return 1 - Math.exp(-ticks / lag);
}

/** Of a sample of the boids, by their shortest ways from `origin`. */
function spreadOf(scene: Scene, origin: Vec): { mean: Vec; deviation: Vec } {
  const squares = ({ x, y, z }: Vec): Vec => vec(x * x, y * y, z * z);
  let [sum, sumOfSquares, count] = [vec(), vec(), 0];
  for (let row = 0; row < scene.frame.count; row += (scene.frame.count >> 9) + 1, count++) {
    const way = scene.space.offset(origin, scene.position(row));
    sum = plus(sum, way);
    sumOfSquares = plus(sumOfSquares, squares(way));
  }
  const mean = scaled(sum, 1 / count);
  const { x, y, z } = minus(scaled(sumOfSquares, 1 / count), squares(mean));
  return { mean: plus(origin, mean), deviation: vec(...[x, y, z].map((each) => Math.sqrt(Math.max(each, 0)))) };
}

/** For `ticks`, its methods take how many have passed since the last call, or Infinity if the scene has jumped. */
export class Subject {
  /** Whether it has come from boids, and is no longer the box that it started as. */
  isFound = false;
  ridden: number | null = null;
  /** The ridden boid's, smoothed. */
  heading = vec();

  constructor(
    public centre: Vec,
    public halfSize: Vec,
  ) {}

  /** The box reaches `reach` standard deviations from the flock's mean. */
  followFlock(scene: Scene, boidRadius: number, ticks: number, reach: number): void {
    const { space } = scene;
    if (!this.isFound) ticks = Infinity;
    this.isFound = true;
    let spread = spreadOf(scene, space.centre);
    if (space.wraps) {
      // A flock that lies across an edge is much tighter as seen from one of its own boids.
      const joined = spreadOf(scene, scene.position(0));
      if (length(joined.deviation) < 0.7 * length(spread.deviation)) spread = joined;
    }
    const way = space.offset(this.centre, spread.mean);
    this.centre = space.wrapped(plus(this.centre, way, easing(ticks, space.wraps ? 20 : 70)));
    const across = Math.max(spread.deviation.x, spread.deviation.y, 8 * boidRadius);
    this.halfSize = between(this.halfSize, scaled(vec(across, across, spread.deviation.z), reach), easing(ticks, 240));
  }

  /** It prefers the boid `favourite`, then the one that it has, and then the one nearest to its centre. */
  ride(scene: Scene, boidRadius: number, ticks: number, favourite: number | null): void {
    const row = scene.rowOf(favourite ?? -1) ?? scene.rowOf(this.ridden ?? -1) ?? this.#nearestRow(scene);
    if (scene.id(row) !== this.ridden) ticks = Infinity;
    this.isFound = true;
    this.ridden = scene.id(row);
    this.centre = scene.position(row);
    this.halfSize = vec(13 * boidRadius);
    this.heading = between(this.heading, scene.heading(row), easing(ticks, 25));
  }

  #nearestRow(scene: Scene): number {
    let [nearest, least] = [0, Infinity];
    for (let row = 0; row < scene.frame.count; row++) {
      const distance = length(minus(scene.position(row), this.centre));
      if (distance < least) [nearest, least] = [row, distance];
    }
    return nearest;
  }
}
