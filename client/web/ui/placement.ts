// Where a box goes that belongs to something in the picture.
import type { Box } from "boids/v1/world";
import { grown, middleOf } from "../flock/figure";
import { clamp } from "../flock/space";
import { gap, type Pixel } from "../view/projection";

type Size = Pick<Box, "width" | "height">;

const edge = 6;
/** A handle needs this much room on each side, for a finger. */
const clearance = 22;
/** The feed is written in a band this high, at the bottom. */
const feedHeight = 56;

function overlap(a: Box, b: Box): number {
  const across = Math.min(a.left + a.width, b.left + b.width) - Math.max(a.left, b.left);
  const down = Math.min(a.top + a.height, b.top + b.height) - Math.max(a.top, b.top);
  return Math.max(across, 0) * Math.max(down, 0);
}

/**
 * Beside the subject, or else where it hides least of that and of its handles. It leaves the place that it has `now`
 * only for a much better one, or if it `stays`, only to keep within the `room`.
 */
export function placeBeside(
  subject: Box,
  handles: Pixel[],
  size: Size,
  room: Box,
  now: Box | null,
  stays: boolean,
): Box {
  const [around, middle] = [grown(subject, clearance + edge), middleOf(subject)];
  const [right, bottom] = [room.left + room.width, room.top + room.height];
  const within = (left: number, top: number): Box => ({
    ...size,
    left: Math.max(clamp(left, room.left + edge, right - size.width - edge), room.left),
    top: Math.max(clamp(top, room.top + edge, bottom - size.height - edge), room.top),
  });
  const cost = (box: Box): number =>
    overlap(box, subject) +
    handles.reduce(
      (sum, { x, y }) => sum + 20 * overlap(box, grown({ left: x, top: y, width: 0, height: 0 }, clearance)),
      0,
    ) +
    0.2 * overlap(box, { ...room, top: bottom - feedHeight, height: feedHeight }) +
    10 * gap(middleOf(box), middle);
  const lefts = [around.left + around.width, around.left - size.width, middle.x - size.width / 2];
  const tops = [middle.y - size.height / 2, around.top - size.height, around.top + around.height];
  const best = lefts
    .flatMap((left) => tops.map((top) => within(left, top)))
    .reduce((a, b) => (cost(a) <= cost(b) ? a : b));
  const kept = now && within(now.left, now.top);
  return kept && (stays || cost(kept) < cost(best) + 1200) ? kept : best;
}
