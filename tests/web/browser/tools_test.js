// Each tool, by mouse and by touch, judged by what the server then has.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isMagenta, isRed, shareChromium } from "../support/browser.js";
import { isNear, phone, playing } from "../support/playing.js";
import { sleep } from "../support/server.js";

const open = shareChromium();

async function withTools(t, options) {
  const parts = await playing(open, t, options);
  const boids = async () => (await parts.witness.ask({ exportBoids: {} })).boidChunk.boids ?? { x: [], y: [] };
  /** Waits until the page has the snapshot of all that has been done. */
  const settle = async () => {
    await sleep(250);
    await parts.guest.frames();
  };
  return { ...parts, boids, settle };
}

for (const [way, options] of [
  ["mouse", {}],
  ["touch", phone],
]) {
  test(`by ${way}: spawning, erasing, placing, moving and undoing`, async (t) => {
    const { server, guest, things, has, boids, settle, at } = await withTools(t, options);
    await guest.drag(await at(100, 100), await at(400, 100));
    await guest.until(async () => (await boids()).x.some((x) => x > 350));
    await settle();
    const { x: xs, y: ys } = await boids();
    assert.ok(xs.some((x) => x < 200) && ys.every((y) => Math.abs(y - 100) < 60));
    await guest.sees("#feed", `spawned ${xs.length} boids`);
    await guest.press("#undo");
    await guest.sees("#counts", "0 boids");
    await guest.press("#redo");
    await guest.sees("#counts", `${xs.length} boids`);

    await guest.press("#light");
    await guest.tap(await at(100, 300));
    await has(({ kind, at: place }) => kind === "KIND_LIGHTBULB" && isNear(place, 100, 300));
    await guest.press("#circle");
    await guest.drag(await at(300, 300), await at(350, 300));
    await has(
      ({ kind, at: place, radius }) => kind === "KIND_CIRCLE" && isNear(place, 300, 300) && Math.abs(radius - 50) < 4,
    );
    await guest.press("#wall");
    await guest.drag(await at(450, 200), await at(450, 350));
    await has(({ kind, at: place, to }) => kind === "KIND_WALL" && isNear(place, 450, 200) && isNear(to, 450, 350));
    await guest.press("#predator");
    await guest.tap(await at(200, 200));
    await has(({ kind, at: place }) => kind === "KIND_PREDATOR" && isNear(place, 200, 200));
    await guest.shows(isRed, await at(200, 200));

    await guest.press("#move");
    await guest.drag(await at(450, 300), await at(520, 320));
    await has(({ kind, at: place, to }) => kind === "KIND_WALL" && isNear(place, 520, 220) && isNear(to, 520, 370));
    await guest.press("#predator");
    await guest.tap(await at(200, 200));
    await guest.until(async () => (await things()).length === 3);
    await guest.press("#erase");
    await guest.drag(await at(100, 300), await at(300, 300));
    await guest.until(async () => (await things()).map((each) => each.kind).join() === "KIND_WALL");
    await guest.drag(await at(100, 100), await at(200, 100));
    await guest.until(async () => (await boids()).x.length < xs.length);
    assert.ok((await boids()).x.some((x) => x > 350));

    await server.ctl("reset", "two-species", "--paused", "--set", "count=0");
    await guest.press("#spawn");
    await guest.choose("#spawned", "orange");
    await guest.tap(await at(300, 300));
    await guest.until(async () => (await boids()).species?.join("") === "11111111");
  });

  test(`by ${way}: scaring, luring, piloting and inspecting`, async (t) => {
    const { server, witness, guest, things, at, settle } = await withTools(t, options);
    const cursor = (condition) => guest.until(() => witness.snapshot.cursors.find(condition));
    for (const tool of ["scare", "lure"]) {
      await guest.press(`#${tool}`);
      const pointer = await guest.hold(await at(200, 300));
      await guest.glide(pointer, await at(200, 300), await at(400, 250));
      await cursor(({ mode, at: place }) => mode === `MODE_${tool.toUpperCase()}` && isNear(place, 400, 250));
      await pointer.end();
    }
    if (guest.touch) await guest.until(() => witness.snapshot.cursors.length === 0);

    await guest.press("#pilot");
    await guest.tap(await at(300, 300));
    await cursor(({ leader }) => leader > 0);
    await guest.drag(await at(300, 300), await at(100, 200));
    const [leader] = await things();
    await cursor((each) => each.leader === leader.id && isNear(each.at, 100, 200));
    await guest.tap(await at(100, 200));
    await guest.until(() => witness.snapshot.cursors.every((each) => !each.leader));
    witness.send({ input: { cursor: { at: { x: 300, y: 300 }, leader: leader.id } } });
    await server.ctl("resume");
    await guest.until(() => witness.snapshot.leaders[0].pilot);
    await server.ctl("pause");
    await guest.sees("#notices", "Paused");
    await guest.tap(await at(300, 300));
    await guest.sees("#feed", "witness pilots that leader.");
    witness.send({ input: {} });

    await server.ctl("spawn", 6, "--at", "450,150");
    await guest.sees("#counts", "6 boids");
    await settle();
    await guest.press("#inspect");
    await guest.tap(await at(450, 150));
    await guest.openTab("inspect");
    await guest.sees("#inspected", "Boid ");
    assert.match(await guest.text("#ranges"), /cohesion\s+\d+\s+5\s+0\.\d+/);
    await guest.shows((r, g, b) => r < 20 && g > 140 && b > 100 && b < 130, await at(300, 300), 40);

    // Another scenario has its own view, whatever was inspected.
    await server.ctl(
      "reset",
      "hunt",
      "--paused",
      "--set",
      "predator.count=0",
      "--set",
      "world.width=900",
      "--set",
      "world.height=900",
    );
    await server.ctl("predator", "add", "--at", "150,750");
    await guest.shows(isRed, await at(100, 500));
  });

  test(`by ${way}: a moving predator is removed, and what is outside the world is left out`, async (t) => {
    const { server, witness, guest, things, at } = await withTools(t, { ...options, size: [844, 390] });
    await guest.drag(await at(-50, 100), await at(-30, 400));
    await guest.tap(await at(-50, 100));
    await guest.sees("#feed", "That is outside the world, which is the lighter part of the sky.");
    await guest.drag(await at(-50, 100), await at(200, 100));
    await guest.sees("#feed", "spawned");
    assert.doesNotMatch(await guest.text("#feed"), /\d,\d|\d\.\d/);

    // The aim is where the predator was a fifth of a second ago, and it flies on while the pointer is down.
    await server.ctl("reset", "--set", "count=0", "--set", "predator.speed=6");
    await guest.press("#predator");
    await guest.until(async () => {
      const [{ id }] = (await witness.ask({ place: { thing: { kind: "KIND_PREDATOR", at: { x: 300, y: 300 } } } }))
        .things.things;
      const hasFlown = (each) => each.id === id && !isNear(each.at, 300, 300, 100);
      const { at: place, velocity } = await guest.until(() => witness.snapshot.predators.find(hasFlown));
      const pointer = await guest.hold(await at(place.x - 12 * velocity.x, place.y - 12 * velocity.y));
      await sleep(400);
      await pointer.end();
      await guest.until(async () => (await things()).length !== 1);
      if (!(await things()).length) return true;
      // On a busy machine the test's own tap can come too late, so it is tried again.
      t.diagnostic("the tap missed");
      await witness.ask({ clear: {} });
    });
  });
}

test("a pinch zooms and adds nothing, however late its second finger is", async (t) => {
  const { server, guest, boids, at, settle } = await withTools(t, phone);
  await server.ctl("set", "colour=#ff00ff");
  await server.ctl("spawn", 1, "--at", "300,300");
  const small = await guest.shows(isMagenta);
  for (const [lateMs, slide] of [
    [120, 0],
    [700, 0],
    [500, 30],
  ]) {
    const [x, y] = await at(300, 300);
    const first = await guest.hold([x - 30 + slide, y]);
    await guest.glide(first, [x - 30 + slide, y], [x - 32, y], 2);
    await sleep(lateMs);
    const second = await guest.hold([x + 32, y]);
    await guest.glide(second, [x + 32, y], [x + 42, y], 2);
    await guest.glide(first, [x - 32, y], [x - 42, y], 2);
    await second.end();
    await first.end();
    await settle();
    await guest.until(async () => (await boids()).x.length === 1);
  }
  assert.ok((await guest.shows(isMagenta)).count > 3 * small.count);
});

test("by mouse and keys: the wheel, the right button, and the viewer's keys", async (t) => {
  const { server, guest, things, at } = await withTools(t);
  const { mouse, keyboard } = guest.page;
  await server.ctl("predator", "add", "--at", "200,200");
  const small = await guest.shows(isRed, await at(200, 200));
  await mouse.move(...(await at(200, 200)));
  await mouse.wheel({ deltaY: -500 });
  await guest.until(async () => (await guest.shows(isRed, await at(200, 200), 20)).count > 4 * small.count);
  await mouse.down({ button: "right" });
  await mouse.move(...(await at(400, 300)), { steps: 3 });
  await mouse.up({ button: "right" });
  await guest.shows(isRed, await at(400, 300), 20);
  await keyboard.press("f");
  await guest.shows(isRed, await at(200, 200));
  await mouse.click(...(await at(200, 200)), { button: "right" });
  await guest.until(async () => (await things()).length === 0);
  await keyboard.down("Control");
  await keyboard.press("z");
  await keyboard.up("Control");
  await guest.until(async () => (await things()).length === 1);
  await keyboard.press("w");
  await guest.has("#wall", "ariaPressed", "true");
});
