import assert from "node:assert/strict";
import { test } from "node:test";
import { Figure, gapFromLine, pathOf, rimOf, simplified } from "../../../client/web/flock/figure";
import { Space, vec } from "../../../client/web/flock/space";
import { placeBeside } from "../../../client/web/ui/placement";

const zoneOf = (...loops) => Figure.of({ zone: { outline: loops.map(pathOf) } });
const box = (from, to) => [vec(from, from), vec(to, from), vec(to, to), vec(from, to)];
const gapFrom = (path, point) => Math.min(...path.slice(1).map((end, i) => gapFromLine(path[i], end, point)));

test("a simplified path keeps its ends, and strays by no more than it may", () => {
  const wave = Array.from({ length: 500 }, (_, x) => vec(x, 40 * Math.sin(x / 30)));
  const few = simplified(wave, 1);
  assert.ok(few.length < 50 && few[0] === wave[0] && few.at(-1) === wave.at(-1));
  assert.ok(wave.every((point) => gapFrom(few, point) <= 1));
});

test("a rim keeps its distance from a path that turns both ways", () => {
  const path = [vec(), vec(100), vec(100, 100), vec(200, 100)];
  assert.ok(rimOf(path, 10).every((point) => Math.abs(gapFrom(path, point) - 10) < 1e-6));
});

test("an outline has holes, and a line meets its nearest side first", () => {
  const ring = zoneOf(box(0, 90), box(30, 60));
  assert.deepEqual(
    [10, 45, 100].map((x) => ring.encloses(vec(x, 45))),
    [true, false, false],
  );
  assert.deepEqual(ring.approach(vec(190, 45, 8), vec(-10, 45, 0)), { at: vec(90, 45, 4), gap: 0 });
  assert.equal(ring.approach(vec(-50, 97), vec(200, 97)).gap, 7);
});

test("an outline of 10,000 corners is drawn with as few as are asked for, which are worked out once", () => {
  const cog = zoneOf(rimOf([vec()], 1, 5000).map(({ x, y }, i) => vec(x * (300 + (i % 2)), y * (300 + (i % 2)))));
  assert.ok(cog.loops(0.1)[0].length > 9000 && cog.loops(0.1, 800)[0].length <= 800);
  assert.equal(cog.loops(0.1), cog.loops(0.11));
});

test("a channel wraps along one axis only", () => {
  const channel = new Space({ width: 100, height: 50, wraps: false, wrappedAxes: { x: true } });
  assert.deepEqual(channel.wrapped(vec(110, 60)), vec(10, 60));
  assert.deepEqual(channel.offset(vec(95, 1), vec(5, 49)), vec(10, 48));
});

test("a box goes beside its subject and within the picture, and stays while the subject drifts", () => {
  const [size, picture] = [
    { width: 250, height: 150 },
    { left: 0, top: 0, width: 360, height: 490 },
  ];
  const subject = { left: 40, top: 60, width: 280, height: 80 };
  const first = placeBeside(subject, [], size, picture, null, false);
  assert.ok(first.top > 140 && first.top + 150 < 490 && first.left > 0 && first.left + 250 < 360);
  assert.deepEqual(placeBeside({ ...subject, top: 50 }, [], size, picture, first, false), first);
  assert.ok(placeBeside({ ...subject, top: 250 }, [], size, picture, first, false).top < 100);
  assert.ok(placeBeside(subject, [], size, { ...picture, top: 250, height: 240 }, first, true).top >= 250);
});
