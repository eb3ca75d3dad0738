// A game's creatures with their names, and what tells a player which is theirs and where to go.
import type { Game_Creature, Player } from "boids/v1/game";
import shared from "../../shared.json";
import type { Creature } from "../flock/creatures";
import type { Body, Scene } from "../flock/scene";
import { clamp } from "../flock/space";
import { gainMs, type Play } from "../game/play";
import type { Replica } from "../session/replica";
import type { Pixel, Seen } from "../view/projection";
import { cssColour, faded, palette } from "./colours";
import { NameTags } from "./name_tags";
import type { Pen } from "./pen";
import { mirrored, type Outline, trace } from "./shapes";

export interface GameMarks {
  play: Play;
  /** This member's creature, which is a little ahead of the scene. */
  own: Body<Creature> | null;
  now: number;
}

const { hawk, dog, leader } = shared.creatures;
const outlines = {
  CREATURE_UNSPECIFIED: [],
  CREATURE_HAWK: mirrored(hawk.half),
  CREATURE_DOG: dog.profile,
  CREATURE_LEADER: mirrored(leader.half),
} satisfies Record<Game_Creature, Outline>;

const radiusUnits = 15;
const [leastPixels, mostPixels] = [9, 22];
/** Among more, the others are drawn smaller. */
const crowd = 40;
const pulseMs = 1000;

function shapeOf(kind: Game_Creature): Path2D {
  const path = new Path2D();
  trace(path, outlines[kind], { x: 0, y: 0 }, { x: 1, y: 0 });
  path.closePath();
  return path;
}

interface Shown {
  player: Player;
  seen: Seen;
  angle: number;
  radius: number;
}

function drawBody({ context }: Pen, shape: Path2D, { player, seen, angle, radius }: Shown, rim: string): void {
  context.save();
  context.translate(seen.x, seen.y);
  context.rotate(angle);
  context.scale(radius, Math.cos(angle) < 0 ? -radius : radius); // A dog is seen from the side, and stays on its feet.
  context.globalAlpha = player.away ? 0.3 : 1;
  Object.assign(context, { fillStyle: cssColour(player.colour), strokeStyle: rim, lineWidth: 3 / radius });
  context.stroke(shape);
  context.fill(shape);
  context.restore();
}

/** Rings close in on it while it waits for a round to start. */
function drawHalo(pen: Pen, { player, seen, radius }: Shown, { play, now }: GameMarks): void {
  const colour = cssColour(player.colour);
  pen.disc(seen, 2.3 * radius, faded(palette.outside, 0.45));
  pen.glow(seen, 4.5 * radius, colour, 0.5);
  pen.ring(seen, 2.3 * radius, palette.white, 2.5);
  if (play.phase !== "countdown") return;
  const part = (now % pulseMs) / pulseMs;
  pen.ring(seen, 2.3 * radius + 110 * (1 - part) ** 2, faded(colour, part), 5);
}

function drawGain(pen: Pen, { player, seen, radius }: Shown, { play, now }: GameMarks): void {
  const gain = play.gains.get(player.id);
  const part = gain ? (now - gain.time) / gainMs : 1;
  if (!gain || part >= 1) return;
  const colour = cssColour(player.colour);
  pen.ring(seen, radius * (2 + 2 * Math.sqrt(part)), faded(colour, 1 - part), 3);
  if (player.id !== play.player?.id) return;
  pen.context.globalAlpha = Math.min(3 * (1 - part), 1);
  pen.label(`+${gain.points}`, { x: seen.x + 2.6 * radius, y: seen.y - 2 * radius - 26 * part }, colour, "left", 24);
  pen.context.globalAlpha = 1;
}

/** At the edge of the picture, if the place is beyond it. */
function drawArrow(pen: Pen, to: Pixel, colour: string): void {
  const { centre } = pen.projection;
  const way = { x: to.x - centre.x, y: to.y - centre.y };
  if (Math.abs(way.x) < centre.x && Math.abs(way.y) < centre.y) return;
  const part = Math.min((centre.x - 26) / Math.abs(way.x), (centre.y - (way.y < 0 ? 72 : 26)) / Math.abs(way.y));
  const at = { x: centre.x + way.x * part, y: centre.y + way.y * part };
  const size = 8 / Math.hypot(way.x, way.y);
  const arrow = mirrored([
    [1.5, 0],
    [-0.9, 1.1],
    [-0.4, 0],
  ]);
  pen.disc(at, 19, faded(palette.outside, 0.75));
  pen.ring(at, 19, colour, 2);
  pen.fill(colour, (path) => trace(path, arrow, at, { x: way.x * size, y: way.y * size }));
}

export function drawCreatures(pen: Pen, scene: Scene, replica: Replica, marks: GameMarks): void {
  const { projection } = pen;
  const { own, play } = marks;
  const shape = shapeOf(play.game!.creature);
  const show = ({ message, at, velocity }: Body<Creature>, size: number): Shown[] => {
    const [player, seen] = [replica.players.get(message.id), projection.see(at)];
    const radius = size * clamp(radiusUnits * seen.scale, leastPixels, mostPixels);
    const isBeyond = (axis: "x" | "y"): boolean =>
      Math.abs(seen[axis] - projection.centre[axis]) > projection.centre[axis] + 2 * radius;
    if (!player || isBeyond("x") || isBeyond("y")) return [];
    const way = projection.foreshortened(at, velocity);
    return [{ player, seen, radius, angle: Math.atan2(way.y, way.x) }];
  };
  const isCrowded = scene.creatures.length > crowd;
  const others = scene.creatures
    .filter(({ message }) => message.id !== own?.message.id)
    .flatMap((each) => show(each, isCrowded ? 0.75 : 1));
  const [you] = own ? show(own, 1.2) : [];
  pen.context.lineJoin = "round";
  for (const each of others) {
    // On a player's screen a ring must mean its own creature, and in a crowd rings would hide the flock.
    if (!you && !isCrowded && !each.player.team) drawGain(pen, each, marks);
    drawBody(pen, shape, each, faded(palette.outside, 0.8));
  }

  const tags = new NameTags(pen);
  const above = ({ seen, radius }: Shown, radii: number): Pixel => ({ x: seen.x, y: seen.y - radii * radius });
  if (you) {
    tags.keepClear(you.seen, 2.3 * you.radius);
    tags.write("You", above(you, 2.4), palette.white);
  }
  // The best come first, and of equals the people.
  others.sort(({ player: a }, { player: b }) => b.score - a.score || Math.sign(b.member) - Math.sign(a.member));
  for (const each of others)
    if (!each.player.away) tags.write(each.player.name, above(each, 2), cssColour(each.player.colour));
  if (!you) return;
  drawHalo(pen, you, marks);
  drawGain(pen, you, marks);
  drawBody(pen, shape, you, palette.white);
  for (const thing of replica.things.values()) {
    if (you.player.team && thing.zone?.team === you.player.team)
      drawArrow(pen, projection.see(scene.space.positionOf(thing.at)), cssColour(replica.colourOf(thing)!));
  }
}
