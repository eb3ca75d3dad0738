// What stands still: the world's edges, floor and home range, obstacles and lightbulbs.
import type { Layout, Thing } from "boids/v1/world";
import { type Space, vec, type Vec, vecOf } from "../flock/space";
import type { Replica } from "../session/replica";
import type { Looks } from "../view/looks";
import { faded, palette } from "./colours";
import { type Pen, rimOf } from "./pen";

const raised = (points: Vec[], z: number): Vec[] => points.map((point) => ({ ...point, z }));

function outlineOf({ x, y }: Vec, inset = 0): Vec[] {
  return [
    vec(inset, inset),
    vec(x - inset, inset),
    vec(x - inset, y - inset),
    vec(inset, y - inset),
    vec(inset, inset),
  ];
}

function drawMap(pen: Pen, { size }: Space, layout: Layout): void {
  const { context, projection } = pen;
  const [min, max] = [projection.see(vec()), projection.see(size)];
  context.beginPath();
  context.rect(0, 0, projection.width, projection.height);
  context.rect(min.x, min.y, max.x - min.x, max.y - min.y);
  context.fillStyle = "#00000060";
  context.fill("evenodd");
  if (layout.solidEdges) pen.polyline(outlineOf(size), palette.obstacle, 2);
  if (layout.marginWidth) pen.polyline(outlineOf(size, layout.marginWidth), faded(palette.obstacle, 0.6));
}

function drawFloor(pen: Pen, { size }: Space, layout: Layout, { look }: Looks): void {
  const ink =
    look === "dusk" ? faded(palette.silhouette, 0.09) : faded(palette.obstacle, look === "standard" ? 0.3 : 0.13);
  const [columns, rows] = [size.x, size.y].map((side) =>
    Math.max(Math.round((16 * side) / Math.max(size.x, size.y)), 1),
  );
  for (let i = 0; i <= columns; i++)
    pen.polyline([vec((size.x * i) / columns), vec((size.x * i) / columns, size.y)], ink);
  for (let i = 0; i <= rows; i++) pen.polyline([vec(0, (size.y * i) / rows), vec(size.x, (size.y * i) / rows)], ink);
  if (look !== "standard") return;
  const edge = faded(palette.obstacle, layout.solidEdges ? 1 : 0.4);
  for (const z of [0, size.z]) pen.polyline(raised(outlineOf(size), z), edge);
  for (const corner of outlineOf(size).slice(1)) pen.polyline([corner, { ...corner, z: size.z }], edge);
}

export function drawBorder(pen: Pen, space: Space, layout: Layout, looks: Looks): void {
  if (space.hasDepth) drawFloor(pen, space, layout, looks);
  else drawMap(pen, space, layout);
  const middle = vec(space.centre.x, space.centre.y);
  const ink = faded(palette.obstacle, looks.look === "standard" ? 1 : 0.25);
  if (layout.homeRadius) pen.polyline(rimOf(middle, middle, layout.homeRadius, 48), ink);
}

/** In depth it reaches from floor to ceiling, and is see-through, so that the boids behind it show. */
function drawSolid(pen: Pen, space: Space, thing: Thing): void {
  const [from, to] = [vecOf(thing.at), vecOf(thing.to ?? thing.at)];
  const radius = thing.radius ?? 0;
  if (!space.hasDepth) {
    const [a, b] = [pen.projection.see(from), pen.projection.see(to)];
    const pixels = Math.max(radius * a.scale, 1.5);
    return thing.to ? pen.line(a, b, palette.obstacle, 2 * pixels) : pen.disc(a, pixels, palette.obstacle);
  }
  const rims = [0, space.size.z].map((z) => raised(rimOf(from, to, radius), z));
  const [floor, ceiling] = rims.map((rim) => rim.map((point) => pen.projection.see(point)));
  for (let i = 1; i < floor.length; i++) {
    const side = [floor[i - 1], floor[i], ceiling[i], ceiling[i - 1]];
    if (side.every((corner) => corner.scale > 0)) pen.polygon(side, faded(palette.obstacle, 0.3));
  }
  for (const rim of rims) pen.polyline(rim, palette.obstacle, 1.5);
}

export function drawThing(pen: Pen, space: Space, replica: Replica, thing: Thing): void {
  if (replica.traitsOf(thing.kind).solid) return drawSolid(pen, space, thing);
  const seen = pen.projection.see(space.positionOf(thing.at));
  const isLight = thing.kind === "KIND_LIGHTBULB";
  const colour = !isLight ? palette.predator : (thing.strength ?? 0) < 0 ? palette.repelling : palette.attracting;
  pen.glow(seen, Math.max((thing.radius ?? 0) * seen.scale, 16), colour, 0.45);
  pen.disc(seen, 5, colour);
}
