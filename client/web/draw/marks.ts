// What moves and is not a boid: predators, leaders, other members' pointers, and this member's edits.
import type { Cursor } from "boids/v1/world";
import shared from "../../shared.json";
import type { Body, Scene } from "../flock/scene";
import type { Preview, SelectionMarks } from "../input/tool_controller";
import type { Replica } from "../session/replica";
import type { Looks } from "../view/looks";
import type { Seen } from "../view/projection";
import { cssColour, faded, type FlockStyle, inkFor, isLight, palette } from "./colours";
import { NameTags } from "./name_tags";
import type { Pen } from "./pen";
import { outlines, shapeNames, trace } from "./shapes";
import { colourOr, drawThing } from "./things";

const handleRim = "#2c62ad";

/** Returns where it appears. */
function drawBody(pen: Pen, { at, velocity }: Body<unknown>, shape: string, radius: number, colour: string): Seen {
  const seen = pen.projection.see(at);
  const way = pen.projection.foreshortened(at, velocity);
  const [angle, pixels] = [Math.atan2(way.y, way.x), Math.max(radius * seen.scale, 6)];
  const ahead = { x: Math.cos(angle) * pixels, y: Math.sin(angle) * pixels };
  pen.fill(colour, (path) => trace(path, outlines[shapeNames.indexOf(shape)], seen, ahead));
  return seen;
}

/** From the side, with its dark back up. */
function drawShark(pen: Pen, { at, velocity }: Body<unknown>, radius: number): Seen {
  const seen = pen.projection.see(at);
  if (!seen.scale) return seen;
  const way = pen.projection.foreshortened(at, velocity);
  const [angle, pixels] = [Math.atan2(way.y, way.x), Math.max(radius * seen.scale, 9)];
  const { context } = pen;
  context.save();
  context.translate(seen.x, seen.y);
  context.rotate(angle);
  context.scale(pixels, way.x < 0 ? -pixels : pixels);
  const skin = context.createLinearGradient(0, 0, 0, 0.34);
  [palette.shark, palette.silver, palette.shark].forEach((colour, i) => skin.addColorStop([0, 0.6, 1][i], colour));
  pen.fill(skin, (path) => trace(path, shared.shark, { x: 0, y: 0 }, { x: 1, y: 0 }));
  context.restore();
  return seen;
}

export function drawMovers(pen: Pen, scene: Scene, replica: Replica, { radius }: FlockStyle, looks: Looks): void {
  const [shape, colour] = { dusk: ["bird", palette.falcon], underwater: ["fish", palette.shark] }[looks.look] ?? [
    "arrow",
    palette.predator,
  ];
  const distance = ({ at }: Body<unknown>): number => pen.projection.distanceOf(at);
  for (const predator of [...scene.predators].sort((a, b) => distance(b) - distance(a))) {
    const { hunger, target } = predator.message;
    const own = colourOr(colour, replica, predator.message);
    const seen =
      own === palette.shark ? drawShark(pen, predator, 7 * radius) : drawBody(pen, predator, shape, 2.6 * radius, own);
    if (hunger !== undefined) {
      const left = { x: seen.x - 12, y: seen.y - 8 - Math.max(4 * radius * seen.scale, 9) };
      pen.line(left, { ...left, x: left.x + 24 }, faded(palette.white, 0.25), 3);
      pen.line(left, { ...left, x: left.x + 0.24 * hunger }, palette.hit, 3);
    }
    const row = target === undefined ? null : scene.rowOf(target);
    if (row === null) continue;
    const prey = pen.projection.see(scene.position(row));
    pen.ring(prey, 2 * radius * prey.scale + 4, palette.hunted);
  }
  const tags = new NameTags(pen);
  for (const leader of scene.leaders) {
    const pilot = replica.members.get(leader.message.pilot);
    const ink = pilot ? cssColour(pilot.colour) : isLight(looks) ? palette.silhouette : palette.leader;
    const seen = drawBody(pen, leader, "arrow", 1.8 * radius, ink);
    const ring = Math.max(3.6 * radius * seen.scale, 12);
    pen.ring(seen, ring, faded(ink, 0.7));
    if (pilot && looks.cursors) tags.write(pilot.name, { x: seen.x, y: seen.y - ring }, ink);
  }
}

function drawEffect(pen: Pen, seen: Seen, { mode }: Cursor): void {
  if (mode !== "MODE_SCARE" && mode !== "MODE_LURE") return;
  const colour = mode === "MODE_SCARE" ? palette.predator : palette.attracting;
  pen.glow(seen, 44, colour, 0.5);
  pen.ring(seen, 30, faded(colour, 0.8));
}

/** The member's own pointer shows only its effect, in a ring that is wider than a finger. */
export function drawCursors(pen: Pen, scene: Scene, replica: Replica, looks: Looks, isDisplay: boolean): void {
  const { members, you } = replica;
  if (scene.creatures.length) return; // Pointers then only steer.
  for (const { at, message } of scene.cursors) {
    const member = members.get(message.member);
    const seen = pen.projection.see(at);
    if (!member || !seen.scale || (member.id !== you.id && !looks.cursors)) continue;
    // A display's own token is public, so anyone could write on it as a watcher.
    if (isDisplay && member.role === "ROLE_WATCH") continue;
    drawEffect(pen, seen, message);
    if (member.id === you.id) continue;
    pen.polygon([seen, { x: seen.x + 12, y: seen.y + 11 }, { x: seen.x, y: seen.y + 16 }], cssColour(member.colour));
    pen.label(member.name, { x: seen.x + 14, y: seen.y + 22 }, cssColour(member.colour));
  }
}

export function drawPreviews(pen: Pen, scene: Scene, replica: Replica, previews: Preview[], looks: Looks): void {
  pen.context.globalAlpha = 0.55;
  for (const preview of previews) {
    if ("thing" in preview) drawThing(pen, { space: scene.space, replica, looks }, preview.thing, true);
    else pen.ring(preview.pixel, preview.radius, inkFor(looks));
  }
  pen.context.globalAlpha = 1;
}

export function drawSelection(pen: Pen, { frame, handles }: SelectionMarks, looks: Looks): void {
  pen.outline([frame], { line: faded(inkFor(looks), handles.length ? 0.85 : 0.5), dashes: [4, 4] });
  for (const handle of handles) {
    pen.disc(handle, 15, faded(inkFor(looks), 0.16));
    pen.disc(handle, 7.5, palette.white);
    pen.ring(handle, 7.5, handleRim, 2.5);
  }
}
