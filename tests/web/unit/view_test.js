import assert from "node:assert/strict";
import { test } from "node:test";
import { blendedColour } from "../../../client/web/draw/oklab";
import { Scene } from "../../../client/web/flock/scene";
import { Space, vec } from "../../../client/web/flock/space";
import { aimedPoint, nearestThing } from "../../../client/web/input/picking";
import { Budget } from "../../../client/web/view/budget";
import { Camera, viewpoints } from "../../../client/web/view/camera";
import { Framing } from "../../../client/web/view/framing";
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

test("a scripted camera works out each frame's shot, until the member moves it or the world is reset", () => {
  for (const depth of [undefined, 400]) {
    const camera = cameraIn(depth);
    const framing = new Framing(camera);
    const frameAt = (tick, epoch) => {
      const zoom = { from: 1, to: 3, over: 12, done: tick, ease: true };
      const shot = { zoom, x: { to: 300 }, y: { to: 700 }, z: { to: depth ? 100 : 0 }, turn: { to: Math.PI / 2 } };
      return { tick, count: 0, snapshot: { epoch, shot, predators: [], leaders: [], cursors: [] } };
    };
    const show = (part, epoch = 1) => {
      framing.place({ layout: { width: 1600, height: 900, depth } }, "scripted", false);
      framing.follow(new Scene(camera.space, frameAt(9, epoch), frameAt(3, epoch), part), 1, null);
    };
    show(0);
    for (const [part, zoom] of [
      [0, 1.20703125],
      [0.5, 2],
      [0.75, 2.449584961],
    ]) {
      show(part);
      assert.ok(Math.abs(camera.zoom - zoom) < 1e-6, `${camera.zoom}`);
    }
    const at = vec(300, 700, depth ? 100 : 0);
    const offCentre = () => gap(camera.projection.see(at), { x: 400, y: 300 });
    assert.ok(offCentre() < 1e-6);
    assert.ok(camera.projection.see({ ...at, y: 750 }).x > 410, "a quarter turn has y on the right");
    camera.pan({ x: 30, y: 0 });
    show(1);
    assert.ok(Math.abs(offCentre() - 30) < 1e-3);
    show(1, 2);
    assert.ok(offCentre() < 1e-6);
  }
});

test("colours blend as on the server", () => {
  assert.deepEqual(blendedColour([0, 0, 16], [255, 0, 0], 0.5), [0x79, 0, 0]);
});
