// The frame and handles of a selected thing, and what a drag makes of the thing.
import type { Box, Thing } from "boids/v1/world";
import { boxRound, cornersOf, cornersOfBox, Figure, grown, pathOf, rimOf } from "../flock/figure";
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
const [padding, leastArm, leastSize] = [6, 32, 4];

const middleOfThing = (thing: Thing, { space }: Camera): Vec => space.positionOf(thing.at);
const unitsToAPixel = (thing: Thing, camera: Camera): number =>
  1 / (camera.projection.see(middleOfThing(thing, camera)).scale || camera.scale);

/** How far a drag goes over the floor, at the height of `at`. */
const wayOf = (camera: Camera, at: Vec, from: Pixel, to: Pixel): Vec =>
  minus(levelPoint(camera, to, at), levelPoint(camera, from, at));

/** A loop round it. In depth, that of an upright thing lies at mid-depth, and any other faces the camera. */
export function frameOf(thing: Thing, replica: Replica, camera: Camera): Vec[] {
  const [figure, middle, pixel] = [Figure.of(thing), middleOfThing(thing, camera), unitsToAPixel(thing, camera)];
  if (figure.isOutline) return cornersOfBox(grown(figure.box, padding * pixel), middle.z);
  if (replica.isUpright(thing))
    return rimOf(figure.paths[0], figure.radius + padding * pixel, 24).map((each) => ({ ...each, z: middle.z }));
  const { right, down } = camera.projection.axes;
  const ring = rimOf([vec()], Math.max(figure.radius, 20 * pixel), 24);
  return ring.map(({ x, y }) => plus(plus(middle, right, x), down, y));
}

function cornerHandles(thing: Thing, camera: Camera): Handle[] {
  const [{ box }, pixel] = [Figure.of(thing), unitsToAPixel(thing, camera)];
  const corners = cornersOfBox(box);
  return cornersOfBox(grown(box, padding * pixel), camera.space.centre.z).map((at, i) => ({
    at,
    pull(from, to) {
      const [corner, fixed] = [corners[i], corners[(i + 2) % 4]];
      const wanted = camera.space.inside(plus(corner, wayOf(camera, at, from, to)));
      const [x, y] = (["x", "y"] as const).map((axis) => {
        const side = Math.sign(corner[axis] - fixed[axis]);
        return fixed[axis] + side * Math.max(side * (wanted[axis] - fixed[axis]), leastSize * pixel);
      });
      return { box: boxRound([fixed, { x, y }]) };
    },
  }));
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
  if (Figure.of(thing).isOutline) return cornerHandles(thing, camera);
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
