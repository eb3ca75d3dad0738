// The world's edges, floor and home range.
import type { Layout } from "boids/v1/world";
import { cornersOfBox, grown, rimOf } from "../flock/figure";
import { type Space, vec, type Vec } from "../flock/space";
import type { Looks } from "../view/looks";
import { faded, palette } from "./colours";
import type { Pen } from "./pen";

type Side = "x" | "y";

const isSolid = (layout: Layout, axis: Side): boolean => layout.solidEdges || Boolean(layout.solidAxes?.[axis]);

/** The four sides at a height, each with the axis that it bounds. */
function sidesOf({ x, y }: Vec, z: number, inset = vec()): { ends: Vec[]; axis: Side }[] {
  const corners = cornersOfBox(grown({ left: 0, top: 0, width: x, height: y }, -inset.x, -inset.y), z);
  return corners.map((corner, i) => ({ ends: [corner, corners[(i + 1) % 4]], axis: i % 2 ? "x" : "y" }));
}

function drawMap(pen: Pen, { size, period }: Space, layout: Layout): void {
  const { context, projection } = pen;
  const corners = sidesOf(size, 0).map(({ ends }) => projection.see(ends[0]));
  context.beginPath();
  context.rect(0, 0, projection.width, projection.height);
  context.moveTo(corners[3].x, corners[3].y);
  for (const { x, y } of corners) context.lineTo(x, y);
  context.fillStyle = "#00000060";
  context.fill("evenodd");
  for (const { ends, axis } of sidesOf(size, 0)) if (isSolid(layout, axis)) pen.polyline(ends, palette.obstacle, 2);
  const inset = vec(
    ...(["x", "y"] as const).map((axis) => (period[axis] || isSolid(layout, axis) ? 0 : layout.marginWidth)),
  );
  for (const { ends, axis } of sidesOf(size, 0, inset))
    if (inset[axis]) pen.polyline(ends, faded(palette.obstacle, 0.6));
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
  const edge = (isHard: boolean): string => faded(palette.obstacle, isHard ? 1 : 0.4);
  for (const z of [0, size.z])
    for (const { ends, axis } of sidesOf(size, z)) pen.polyline(ends, edge(isSolid(layout, axis)));
  const upright = edge(isSolid(layout, "x") || isSolid(layout, "y"));
  for (const { ends } of sidesOf(size, 0)) pen.polyline([ends[0], { ...ends[0], z: size.z }], upright);
}

export function drawBorder(pen: Pen, space: Space, layout: Layout, looks: Looks): void {
  if (space.hasDepth) drawFloor(pen, space, layout, looks);
  else drawMap(pen, space, layout);
  const middle = vec(space.centre.x, space.centre.y);
  const ink = faded(palette.obstacle, looks.look === "standard" ? 1 : 0.25);
  if (layout.homeRadius) pen.polyline(rimOf([middle], layout.homeRadius, 48), ink);
}
