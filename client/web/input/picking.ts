// What is under a pointer.
import type { Thing } from "boids/v1/world";
import { Figure, gapFromLine, middleOf } from "../flock/figure";
import type { Body, Scene } from "../flock/scene";
import { axes, between, clamp, dot, minus, plus, scaled, vec, type Vec } from "../flock/space";
import type { Replica } from "../session/replica";
import type { Camera } from "../view/camera";
import { gap, type Pixel, type Projection } from "../view/projection";

/** People aim at where a moving thing was this long ago, or a little ahead of it. */
const reactionSeconds = 0.4;
const leadSeconds = 0.1;
/** How near the pointer a boid must be, in pixels, to set the depth. */
const aimingReach = 20;

/** Where the ray through a pixel enters and leaves a world with depth. Null if it misses. */
function lineOfSight({ projection, space }: Camera, pixel: Pixel): [Vec, Vec] | null {
  const [{ eye }, ray] = [projection, projection.ray(pixel)];
  let [enter, leave] = [2 * projection.near, Infinity];
  for (const axis of axes) {
    const [low, high] = [0, space.size[axis]].map((side) => (side - eye[axis]) / (ray[axis] || 1e-20));
    enter = Math.max(enter, Math.min(low, high));
    leave = Math.min(leave, Math.max(low, high));
  }
  return enter > leave ? null : [space.inside(plus(eye, ray, enter)), space.inside(plus(eye, ray, leave))];
}

const looksDown = (camera: Camera): boolean => camera.projection.axes.forward.z < -0.4;

/** The point under a pixel that is as high as another if the camera looks down, and otherwise as far away. */
function pointLike(camera: Camera, pixel: Pixel, other: Vec): Vec {
  const { projection, space } = camera;
  const line = space.hasDepth && lineOfSight(camera, pixel);
  if (!line) {
    const at = projection.beside(pixel, other);
    return space.hasDepth ? at : { ...at, z: 0 };
  }
  const axis = looksDown(camera) ? vec(0, 0, 1) : projection.axes.forward;
  const part = dot(minus(other, line[0]), axis) / (dot(minus(line[1], line[0]), axis) || 1);
  return space.inside(between(line[0], line[1], clamp(part, 0, 1)));
}

/** As pointLike, but it may be outside the world, so that a drag keeps its shape near the edges. */
export function levelPoint(camera: Camera, pixel: Pixel, other: Vec): Vec {
  const { projection } = camera;
  const ray = projection.ray(pixel);
  const distance = (other.z - projection.eye.z) / ray.z;
  return looksDown(camera) && ray.z < -0.05 && distance > 0
    ? plus(projection.eye, ray, distance)
    : pointLike(camera, pixel, other);
}

/** The rows of the boids within a reach of a pixel, with their gaps from it. Of a great flock, only `most` are tried. */
function boidsNear(
  scene: Scene,
  projection: Projection,
  pixel: Pixel,
  reach: number,
  most: number,
): { row: number; gap: number }[] {
  const near = [];
  for (let row = 0; row < scene.frame.count; row += Math.ceil(scene.frame.count / most)) {
    if (!scene.size(row)) continue;
    const distance = gap(projection.see(scene.position(row)), pixel);
    if (distance < reach) near.push({ row, gap: distance });
  }
  return near;
}

/** Its row, or null. */
export function nearestBoid(scene: Scene, camera: Camera, pixel: Pixel, reach: number, most = Infinity): number | null {
  const near = boidsNear(scene, camera.projection, pixel, reach, Math.min(most, scene.frame.count));
  return near.length ? near.reduce((a, b) => (a.gap <= b.gap ? a : b)).row : null;
}

/** Where a tool acts. In depth that is among the boids under the pointer, if there are any. It may be outside the world. */
export function aimedPoint(scene: Scene, camera: Camera, pixel: Pixel): Vec {
  const { projection, space, target } = camera;
  const under = (space.hasDepth ? boidsNear(scene, projection, pixel, aimingReach, 4096) : [])
    .map(({ row }) => scene.position(row))
    .sort((a, b) => projection.distanceOf(a) - projection.distanceOf(b));
  // The median, since the mean of two layers of boids would be the empty air between them.
  if (under.length) return space.inside(projection.beside(pixel, under[under.length >> 1]));
  return pointLike(camera, pixel, looksDown(camera) ? { ...target, z: space.centre.z } : target);
}

export interface Picked {
  thing: Thing;
  /** The point by which it is held. */
  grip: Vec;
  /** From the pointer, in pixels. */
  gap: number;
}

function pickSolid(thing: Thing, camera: Camera, pixel: Pixel): Picked | null {
  const figure = Figure.of(thing);
  const flat = pointLike(camera, pixel, vec());
  const line = camera.space.hasDepth ? lineOfSight(camera, pixel) : [flat, flat];
  if (!line) return null;
  if (figure.encloses(line[0])) return { thing, grip: line[0], gap: 0 };
  const { at, gap } = figure.approach(line[0], line[1]);
  return { thing, grip: at, gap: Math.max(gap, 0) * camera.projection.see(at).scale };
}

/** A zone that boids fly through: by its edge, or less readily by its `inside`. In depth it is drawn at mid-depth. */
function pickArea(thing: Thing, camera: Camera, pixel: Pixel, inside: number): Picked {
  const figure = Figure.of(thing);
  const grip = levelPoint(camera, pixel, { ...middleOf(figure.box), z: camera.space.centre.z });
  const seen = camera.projection.see(grip);
  const fromEdge = Math.abs(figure.approach(grip, grip).gap) * seen.scale + gap(seen, pixel);
  // Of two that lie within each other, the smaller has the nearer edge.
  return { thing, grip, gap: figure.encloses(grip) ? Math.min(fromEdge, inside - 1 / (1 + fromEdge)) : fromEdge };
}

/** By its centre, anywhere on the stretch that it covers while a hand reacts. `velocity` is in units a second. */
function pickSmall(thing: Thing, at: Vec, velocity: Vec, projection: Projection, pixel: Pixel): Picked | null {
  const ends = projection.segment(plus(at, velocity, -reactionSeconds), plus(at, velocity, leadSeconds));
  if (!ends) return null;
  const [from, to, point] = [...ends, pixel].map(({ x, y }) => vec(x, y));
  return { thing, grip: at, gap: gapFromLine(from, to, point) };
}

/** Of every kind, or `only` of one. With `byEdge`, the inside of a zone that boids fly through counts as sky. */
export function nearestThing(
  scene: Scene,
  replica: Replica,
  camera: Camera,
  pixel: Pixel,
  reach: number,
  { only, byEdge }: { only?: Thing["kind"]; byEdge?: boolean } = {},
): Picked | null {
  const { projection, space } = camera;
  const { paused, readings } = scene.frame.snapshot;
  const ticksPerSecond = paused ? 0 : readings?.ticksPerSecond || 60;
  const pickMovers = (kind: Thing["kind"], bodies: Body<{ id: number }>[]): (Picked | null)[] =>
    bodies.map(({ message: { id }, at, velocity }) =>
      pickSmall({ id, kind, at: space.pointAt(at) }, at, scaled(velocity, ticksPerSecond), projection, pixel),
    );
  const movers = [...pickMovers("KIND_PREDATOR", scene.predators), ...pickMovers("KIND_LEADER", scene.leaders)];
  const others = [...replica.things.values()].map((thing) =>
    replica.isSolid(thing)
      ? pickSolid(thing, camera, pixel)
      : thing.zone
        ? pickArea(thing, camera, pixel, byEdge ? Infinity : reach)
        : pickSmall(thing, space.positionOf(thing.at), vec(), projection, pixel),
  );
  return [...movers, ...others].reduce(
    (best, each) => (each && each.gap < (best?.gap ?? reach) && (!only || each.thing.kind === only) ? each : best),
    null,
  );
}
