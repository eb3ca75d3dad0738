import assert from "node:assert/strict";
import { test } from "node:test";
import { Scene } from "../../../client/web/flock/scene";
import { Space, vec } from "../../../client/web/flock/space";
import { aimedPoint, nearestThing } from "../../../client/web/input/picking";
import { Budget } from "../../../client/web/view/budget";
import { Camera, viewpoints } from "../../../client/web/view/camera";
import { gap } from "../../../client/web/view/projection";

function cameraIn(depth, viewpoint = "orbit") {
  const space = new Space({ width: 1600, height: 900, depth, wraps: false });
  const camera = Object.assign(new Camera(), { space, width: 800, height: 600 });
  camera.choose(viewpoint);
  return camera;
}

function sceneOf(camera, predators = [], paused = false) {
  const snapshot = { paused, predators, leaders: [], cursors: [], readings: { ticksPerSecond: 60 } };
  return new Scene(camera.space, { tick: 0, count: 0, snapshot });
}

test("a camera starts with the whole world in the picture, and a tool acts under the pointer", () => {
  for (const camera of [cameraIn(undefined), cameraIn(400), cameraIn(400, "above")]) {
    for (const corner of [vec(), camera.space.size, vec(1600), vec(0, 900)]) {
      const { x, y } = camera.projection.see(corner);
      assert.ok(x >= 0 && x <= 800 && y >= 0 && y <= 600);
    }
    const at = aimedPoint(sceneOf(camera), camera, { x: 450, y: 320 });
    assert.ok(gap(camera.projection.see(at), { x: 450, y: 320 }) < 1e-6);
    assert.ok(Math.abs(at.z - camera.space.centre.z) < 1e-6);
  }
});

test("zooming keeps the point under the pointer, and asks the server for what is in the picture", () => {
  const camera = cameraIn(undefined);
  assert.deepEqual(camera.view, { pixelsPerUnit: 0.5 });
  camera.zoomBy(8, camera.projection.see(vec(400, 300)));
  assert.ok(gap(camera.projection.see(vec(400, 300)), { x: 200, y: 225 }) < 1e-6);
  assert.deepEqual(camera.view, { min: { x: 336, y: 240 }, max: { x: 560, y: 400 }, pixelsPerUnit: 4 });
});

test("a camera that adopts another's outlook shows the same picture", () => {
  for (const depth of [undefined, 400]) {
    for (const viewpoint of Object.keys(viewpoints)) {
      const [leader, follower] = [cameraIn(depth, viewpoint), cameraIn(depth)];
      for (const move of [
        () => leader.drag({ x: 40, y: 25 }),
        () => leader.zoomBy(3),
        () => leader.pan({ x: -30, y: 10 }),
      ]) {
        move();
        follower.adopt(JSON.parse(JSON.stringify(leader.outlook)));
        assert.ok(gap(...[leader, follower].map((each) => each.projection.see(vec(820, 440, 0)))) < 1e-6, viewpoint);
      }
    }
  }
});

test("a moving predator is picked where it was a moment ago, and a still one only where it is", () => {
  const camera = cameraIn(undefined);
  const predators = [{ id: 5, at: { x: 800, y: 450 }, velocity: { x: 8, y: 0 } }];
  const replica = { things: new Map() };
  const picked = (x, y, paused) =>
    nearestThing(sceneOf(camera, predators, paused), replica, camera, { x, y }, 24)?.thing.id;
  assert.equal(picked(320, 305), 5);
  assert.equal(picked(320, 305, true), undefined);
  assert.equal(picked(400, 340), undefined);
  assert.equal(picked(480, 300), undefined);
});

test("the budget fits the screen, falls while frames are slow, and rises again", () => {
  const budget = new Budget();
  const boids = () => budget.boids(524_288, 2560 * 1440);
  const draw = (seconds, milliseconds) => {
    for (let time = 0; time < 1000 * seconds; time += milliseconds()) budget.noteFrame(milliseconds(), boids());
  };
  assert.equal(budget.boids(524_288, 360 * 500), 32_768);
  draw(10, () => 33);
  assert.equal(boids(), 131_072);
  draw(10, () => boids() / 1000);
  assert.equal(boids(), 32_768);
  draw(10, () => 500);
  assert.equal(boids(), 8192);
  draw(200, () => 16);
  assert.equal(boids(), 524_288);
});
