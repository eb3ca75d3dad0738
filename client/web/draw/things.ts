// Placed things that stand still: obstacles, zones and lightbulbs.
import type { Thing, Zone } from "boids/v1/world";
import { cornersOfBox, Figure, grown } from "../flock/figure";
import type { Scene } from "../flock/scene";
import type { Space, Vec } from "../flock/space";
import type { Replica } from "../session/replica";
import { deedOf, isSwitchedOff, readingOf } from "../session/zones";
import type { Looks } from "../view/looks";
import { capitalised } from "../words";
import { cssColour, faded, palette, readable } from "./colours";
import { tagSize } from "./name_tags";
import type { Pen } from "./pen";

/** Each side of a prism is a fill of its own, so a finer outline is drawn with fewer. */
const maxPrismSides = 800;
const dashes = [5, 5];

export interface Surroundings {
  space: Space;
  replica: Replica;
  looks: Looks;
}

/** In a game, that of its team or its player. */
export function colourOr(usual: string, replica: Replica, thing: Pick<Thing, "id" | "zone">): string {
  const own = replica.colourOf(thing);
  return own === undefined ? usual : cssColour(own);
}

const raised = (loops: Vec[][], z: number): Vec[][] =>
  z ? loops.map((loop) => loop.map(({ x, y }) => ({ x, y, z }))) : loops;

/** To within half a pixel, where it is nearest to the eye. */
function loopsOf({ projection }: Pen, space: Space, figure: Figure, most?: number): Vec[][] {
  const corners = [0, space.size.z].flatMap((z) => cornersOfBox(grown(figure.box, figure.radius), z));
  const nearest = Math.max(Math.min(...corners.map((each) => projection.distanceOf(each))), projection.near);
  return figure.loops((0.5 * nearest) / projection.focal, most);
}

/** It is see-through, so that the boids behind it show. */
function drawPrism(pen: Pen, space: Space, figure: Figure, colour: string): void {
  const floor = loopsOf(pen, space, figure, maxPrismSides);
  const ceiling = raised(floor, space.size.z);
  const ink = faded(colour, figure.isOutline ? 0.16 : 0.3);
  floor.forEach((loop, k) =>
    loop.forEach((corner, i) => {
      const side = [loop.at(i - 1)!, corner, ceiling[k][i], ceiling[k].at(i - 1)!];
      pen.polygon(pen.projection.loop(side), ink);
    }),
  );
  pen.loops(floor, { line: colour, width: 1.5 });
  const lid = figure.isOutline ? faded(colour, 0.6) : undefined;
  pen.loops(raised(loopsOf(pen, space, figure), space.size.z), { line: colour, width: 1.5, fill: lid });
}

function drawSolid(pen: Pen, space: Space, figure: Figure, ink: string): void {
  if (space.hasDepth) return drawPrism(pen, space, figure, ink);
  if (figure.isOutline) return pen.loops(loopsOf(pen, space, figure), { fill: ink, line: ink, width: 0.5 });
  const seen = figure.paths[0].map((corner) => pen.projection.see(corner));
  const pixels = Math.max(figure.radius * seen[0].scale, 1.5);
  if (seen.length === 1) pen.disc(seen[0], pixels, ink);
  else pen.stroke(ink, 2 * pixels, (path) => seen.forEach(({ x, y }) => path.lineTo(x, y)));
}

/** Whether a game is about it. */
const isAtStake = ({ game }: Replica, { team, does }: Zone): boolean =>
  game !== undefined && (team > 0 || does === "DOES_ABSORB");

/** In depth it lies at mid-depth, where boids gather. One that acts at every height also shows at floor and ceiling. */
function drawZone(pen: Pen, { space, replica, looks }: Surroundings, thing: Thing, isDraft: boolean): void {
  const [figure, zone] = [Figure.of(thing), thing.zone!];
  const isOff = isSwitchedOff(replica, zone);
  if (zone.does === "DOES_BLOCK" && !isOff)
    return drawSolid(pen, space, figure, colourOr(palette.obstacle, replica, thing));
  const colour = readable(colourOr(deedOf(zone.does).colour, replica, thing), looks);
  const loops = loopsOf(pen, space, figure);
  const strength = isAtStake(replica, zone) ? 1.5 : isDraft ? 1 : zone.does === "DOES_GATHER" ? 0.4 : 0.65;
  const line = faded(colour, zone.does === "DOES_BLOCK" ? 1 : strength);
  const look = isOff ? { line, dashes } : { line, width: 2 * strength + 0.2, fill: faded(colour, 0.15 * strength) };
  pen.loops(raised(loops, space.centre.z), look);
  if (!space.hasDepth || zone.does === "DOES_GATHER") return;
  for (const z of [0, space.size.z]) pen.loops(raised(loops, z), { line: faded(colour, 0.22), dashes: look.dashes });
}

export function drawThing(pen: Pen, surroundings: Surroundings, thing: Thing, isDraft = false): void {
  const { space, replica } = surroundings;
  if (thing.zone) return drawZone(pen, surroundings, thing, isDraft);
  if (replica.isSolid(thing))
    return drawSolid(pen, space, Figure.of(thing), colourOr(palette.obstacle, replica, thing));
  const seen = pen.projection.see(space.positionOf(thing.at));
  const isLight = thing.kind === "KIND_LIGHTBULB";
  const usual = !isLight ? palette.predator : (thing.strength ?? 0) < 0 ? palette.repelling : palette.attracting;
  const colour = colourOr(usual, replica, thing);
  pen.glow(seen, Math.max((thing.radius ?? 0) * seen.scale, 16), colour, 0.45);
  pen.disc(seen, 5, colour);
}

/** The name of each zone that counts, and the boids in it. A zone that a game is about has its name above it. */
export function drawZoneLabels(pen: Pen, { space, frame }: Scene, replica: Replica): void {
  for (const thing of replica.things.values()) {
    const { zone } = thing;
    if (!zone) continue;
    const middle = space.positionOf(thing.at);
    const [seen, colour] = [pen.projection.see(middle), colourOr(deedOf(zone.does).colour, replica, thing)];
    if (isAtStake(replica, zone)) {
      const top = Math.min(
        ...loopsOf(pen, space, Figure.of(thing))
          .flat()
          .map((each) => pen.projection.see({ ...each, z: middle.z }).y),
      );
      const team = zone.team && zone.team === replica.player?.team ? "Yours" : replica.game!.teams[zone.team - 1]?.name;
      const size = 1.2 * tagSize(pen);
      pen.label(team ?? capitalised(zone.name), { x: seen.x, y: top - 0.8 * size }, colour, "center", size);
    } else if (zone.does === "DOES_COUNT" && seen.scale) {
      const count = readingOf(frame.snapshot.readings, thing)?.inside.toLocaleString("en") ?? "";
      pen.label(`${zone.name}  ${count}`.trim(), seen, colour, "center");
    }
  }
}
