// The frame and handles of a selected thing, and what a drag makes of the thing.
import type { Box, Thing } from "boids/v1/world";
import { boxRound, cornersOf, cornersOfBox, Figure, grown, middleOf, pathOf, rimOf } from "../flock/figure";
import { clamp, dot, minus, plus, vec, type Vec, vecOf } from "../flock/space";
import type { Replica } from "../session/replica";
import type { Camera } from "../view/camera";
import { gap, type Pixel } from "../view/projection";
import { levelPoint, type Picked } from "./picking";
import type { Change } from "./selection";

/** A part of a thing that can be dragged. */
export interface Handle {
  at: Vec;
  pull(from: Pixel, to: Pixel): Change;
}

/** In pixels: from a thing to its frame, from its middle to a handle at least, and the least that a drag leaves. */
const [padding, leastArm, leastSize] = [6, 40, 4];

const middleOfThing = (thing: Thing, { space }: Camera): Vec => space.positionOf(thing.at);
const unitsToAPixel = (thing: Thing, camera: Camera): number =>
  1 / (camera.projection.see(middleOfThing(thing, camera)).scale || camera.scale);

/** How far a drag goes over the floor, at the height of `at`. */
const wayOf = (camera: Camera, at: Vec, from: Pixel, to: Pixel): Vec =>
  minus(levelPoint(camera, to, at), levelPoint(camera, from, at));

/** A small outline's frame stands off from it, so that its handles leave room for a finger between them. */
function frameRound(box: Box, pixel: number): Box {
  const margin = (side: number): number => Math.max(padding * pixel, leastArm * pixel - side / 2);
  return grown(box, margin(box.width), margin(box.height));
}

/** A loop round it. In depth, that of an upright thing lies at mid-depth, and any other faces the camera. */
export function frameOf(thing: Thing, replica: Replica, camera: Camera): Vec[] {
  const [figure, middle, pixel] = [Figure.of(thing), middleOfThing(thing, camera), unitsToAPixel(thing, camera)];
  if (figure.isOutline) return cornersOfBox(frameRound(figure.box, pixel), middle.z);
  if (replica.isUpright(thing))
    return rimOf(figure.paths[0], figure.radius + padding * pixel, 24).map((each) => ({ ...each, z: middle.z }));
  const { right, down } = camera.projection.axes;
  const ring = rimOf([vec()], Math.max(figure.radius, 20 * pixel), 24);
  return ring.map(({ x, y }) => plus(plus(middle, right, x), down, y));
}

/** Each scales the outline away from the one opposite: a corner along both axes alike, and a side along one. */
function boxHandles(thing: Thing, camera: Camera): Handle[] {
  const [{ box }, pixel, { space }] = [Figure.of(thing), unitsToAPixel(thing, camera), camera];
  const [frame, middle, size] = [frameRound(box, pixel), middleOf(box), vec(box.width, box.height)];
  const sides = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => vec(x, y))).filter(({ x, y }) => x || y);
  return sides.map((side) => {
    const at = vec(middle.x + (side.x * frame.width) / 2, middle.y + (side.y * frame.height) / 2, space.centre.z);
    const span = vec(side.x * size.x, side.y * size.y);
    const fixed = plus(middle, span, -0.5);
    const axes = (["x", "y"] as const).filter((axis) => side[axis]);
    const least = Math.max(...axes.map((axis) => (leastSize * pixel) / size[axis]));
    const most = Math.min(...axes.map((axis) => ((side[axis] > 0 ? space.size[axis] : 0) - fixed[axis]) / span[axis]));
    const pull = (from: Pixel, to: Pixel): Change => {
      const wanted = 1 + dot(wayOf(camera, at, from, to), span) / dot(span, span);
      const scale = clamp(wanted, Math.min(least, 1), Math.max(most, 1));
      const ends = boxRound([fixed, plus(fixed, span, scale)]);
      return { box: grown(ends, side.x ? 0 : size.x / 2, side.y ? 0 : size.y / 2) };
    };
    return { at, pull };
  });
}

function endHandles({ at: start, to: end }: Thing, camera: Camera): Handle[] {
  return [start, end].map((own) => {
    const at = camera.space.positionOf(own);
    const pull = (from: Pixel, to: Pixel): Change => {
      const { x, y } = camera.space.inside(plus(at, wayOf(camera, at, from, to)));
      return own === start ? { to: { x, y }, end } : { to: start, end: { x, y } };
    };
    return { at, pull };
  });
}

function radiusHandles(thing: Thing, radius: number, replica: Replica, camera: Camera): Handle[] {
  const [middle, pixel] = [middleOfThing(thing, camera), unitsToAPixel(thing, camera)];
  const arm = Math.max(radius + (replica.isUpright(thing) ? padding * pixel : 0), leastArm * pixel);
  const pull = (from: Pixel, to: Pixel): Change => {
    const seen = camera.projection.see(middle);
    return { radius: Math.max(radius + (gap(to, seen) - gap(from, seen)) * pixel, leastSize * pixel) };
  };
  return [arm, -arm].map((reach) => ({ at: plus(middle, camera.projection.axes.right, reach), pull }));
}

export function handlesOf(thing: Thing, replica: Replica, camera: Camera): Handle[] {
  if (Figure.of(thing).isOutline) return boxHandles(thing, camera);
  if (thing.to) return endHandles(thing, camera);
  return thing.radius === undefined ? [] : radiusHandles(thing, thing.radius, replica, camera);
}

/** The nearest within reach. A small thing's middle is left for moving it. */
export function handleAt(thing: Thing, replica: Replica, camera: Camera, pixel: Pixel, reach: number): Handle | null {
  const handles = handlesOf(thing, replica, camera);
  const seen = handles.map(({ at }) => camera.projection.see(at));
  const gaps = seen.map((each) => gap(each, pixel));
  const least = Math.min(...gaps);
  const { left, top, width, height } = boxRound(seen);
  const fromMiddle = gap({ x: left + width / 2, y: top + height / 2 }, pixel);
  return least < reach && !(fromMiddle < least) ? handles[gaps.indexOf(least)] : null;
}

/** The whole thing. An upright one slides over the floor, and any other stays as far from the camera as it was. */
export function bodyHandle({ thing, grip }: Picked, replica: Replica, camera: Camera): Handle {
  const { space } = camera;
  const { left, top, width, height } = Figure.of(thing).box;
  const pull = (from: Pixel, to: Pixel): Change => {
    if (!replica.isUpright(thing)) return { to: space.pointAt(space.inside(camera.projection.beside(to, grip))) };
    const way = wayOf(camera, grip, from, to);
    const x = clamp(way.x, Math.min(-left, 0), Math.max(space.size.x - left - width, 0));
    const y = clamp(way.y, Math.min(-top, 0), Math.max(space.size.y - top - height, 0));
    return { to: { x: thing.at!.x + x, y: thing.at!.y + y } };
  };
  return { at: grip, pull };
}

/** What the server will make of a handle's change. */
export function changed(thing: Thing, change: Change): Thing {
  const { to: at = thing.at, end, radius = thing.radius, box } = change as Partial<Thing> & { end?: Vec; box?: Box };
  const { box: old, paths, isOutline } = Figure.of(thing);
  const [start, newStart] = [vecOf(thing.at), vecOf(at)];
  const shift = minus(newStart, start);
  if (isOutline) {
    const { left, top, width, height } = box ?? { ...old, left: old.left + shift.x, top: old.top + shift.y };
    const stretched = ({ x, y }: Vec): Vec =>
      vec(left + ((x - old.left) * width) / (old.width || 1), top + ((y - old.top) * height) / (old.height || 1));
    const outline = paths.map((path) => pathOf(path.map(stretched)));
    return { ...thing, at: { x: left + width / 2, y: top + height / 2 }, zone: { ...thing.zone!, outline } };
  }
  if (!thing.to) return { ...thing, at, radius };
  // A curve is turned and scaled along with its ends.
  const newEnd = end ? vecOf(end) : plus(vecOf(thing.to), shift);
  const [was, is] = [minus(vecOf(thing.to), start), minus(newEnd, newStart)];
  const squared = dot(was, was);
  const [cos, sin] = squared ? [dot(was, is) / squared, (was.x * is.y - was.y * is.x) / squared] : [1, 0];
  const via = cornersOf(thing.via).map((corner) => {
    const { x, y } = minus(corner, start);
    return plus(newStart, vec(x * cos - y * sin, x * sin + y * cos));
  });
  return { ...thing, at, to: { x: newEnd.x, y: newEnd.y }, via: pathOf(via) };
}
