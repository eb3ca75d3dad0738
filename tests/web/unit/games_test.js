import assert from "node:assert/strict";
import { test } from "node:test";
import { Space, vec } from "../../../client/web/flock/space";
import { OwnCreature } from "../../../client/web/game/own_creature";
import { standingsOf } from "../../../client/web/game/standings";
import { Steering } from "../../../client/web/game/steering";
import { Allowance } from "../../../client/web/view/budget";
import { Camera } from "../../../client/web/view/camera";
import { Chase } from "../../../client/web/view/chase";
import { Framing } from "../../../client/web/view/framing";

const spaceOf = (depth) => new Space({ width: 2000, height: 1200, depth, wraps: false });

test("equal scores share a place, and a player who is away is listed only with a score", () => {
  const players = [[3], [0, true], [5, true], [3], [0]].map(([score, away], id) => ({ id, score, away }));
  const places = standingsOf(players, [], players[3]).map(
    ({ id, place, isOwn }) => `${id}:${place}${isOwn ? "*" : ""}`,
  );
  assert.deepEqual(places, ["2:1", "0:2", "3:2*", "4:4"]);
});

test("the stick follows a thumb that goes far, so that a short move turns back", () => {
  const input = {};
  const steering = new Steering({ setInput: (part) => Object.assign(input, part) }, new Camera());
  const steered = [100, 113, 300, 226].map((x) => (steering.touch({ x, y: 50 }), input.steering?.x));
  assert.deepEqual(steered, [undefined, 0.5, 1, -1]);
  steering.lift();
  assert.equal(input.steering, undefined);
});

test("one's own creature flies on between snapshots, but not far without them", () => {
  const own = new OwnCreature();
  own.add({ creatures: [{ id: 7, at: vec(100, 100), velocity: vec(5) }], snapshot: { epoch: "1" } }, 7, 0);
  const xs = [];
  for (let now = 0; now <= 2000; now += 10) xs.push((own.update(spaceOf(), now, 10), Math.round(own.shown.at.x)));
  assert.deepEqual([xs[5], xs.at(-1)], [115, 160]);
});

test("a player's camera has its creature well inside the picture, also in a corner and in depth", () => {
  for (const depth of [undefined, 400]) {
    for (const [width, height] of [
      [360, 640],
      [1920, 1080],
    ]) {
      const camera = Object.assign(new Camera(), { space: spaceOf(depth), width, height });
      const creature = vec(2000, 0, depth);
      new Chase(camera).follow(creature, 16);
      const { x, y } = camera.projection.see(creature);
      assert.ok(x > width / 2 && x < width - 60 && y > 60 && y < height / 2, `${x}, ${y}`);
    }
  }
});

test("a spectator who has chosen no camera sees the whole of a game in depth", () => {
  const camera = Object.assign(new Camera(), { width: 1920, height: 1080 });
  const layout = { width: 2000, height: 1200, depth: 400 };
  const replica = { layout, game: {}, settings: new Map([["view.zoom", { number: 3 }]]) };
  const framing = new Framing(camera);
  framing.place(replica, "ground", false);
  for (const corner of [vec(0, 0, 400), vec(2000, 1200, 400)]) {
    const { x, y } = camera.projection.see(corner);
    assert.ok(x > 0 && x < 1920 && y > 0 && y < 1080, `${x}, ${y}`);
  }
  framing.place(replica, "ground", true);
  assert.equal(camera.viewpoint, "ground");
});

test("a phone gets every boid among few players, and in a crowd as many as fit 400 kbit/s", () => {
  const settled = (players) => {
    const allowance = new Allowance();
    let [bytes, shown] = [0, 0];
    const rate = () => 30_000 + 40 * shown;
    for (let now = 0; now < 30_000; now += 1000, bytes += rate())
      shown = Math.min(allowance.boids(players, bytes, shown, now), 2500);
    return { shown, kilobits: rate() / 125 };
  };
  assert.equal(settled(10).shown, 2500);
  assert.ok(settled(200).kilobits > 340 && settled(200).kilobits < 400);
});
