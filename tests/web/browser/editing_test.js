// Selecting a placed thing, its handles and its box, judged by what the server then has.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Space, vec } from "../../../client/web/flock/space";
import { Camera } from "../../../client/web/view/camera";
import { shareChromium } from "../support/browser.js";
import { boundsOf, isNear, phone, playing, square } from "../support/playing.js";

const open = shareChromium();
const isAbout = (value, wanted) => Math.abs(value - wanted) < 5;
const pen = { kind: "KIND_ZONE", zone: { name: "pen", outline: [square(200, 200, 150)] } };

const spans =
  (...sides) =>
  (thing) =>
    ["left", "top", "right", "bottom"].every((side, i) => isAbout(boundsOf(thing)[side], sides[i]));

/** Waits until the box is gone. */
const hasNoBox = (guest) => guest.has("#thing", "hidden", true);

for (const [way, options] of [
  ["mouse", {}],
  ["touch", phone],
  ["touch, on its side", { touch: true, size: [640, 360] }],
]) {
  test(`by ${way}: handles resize a disc, a curve and an outline, each in one step of undo`, async (t) => {
    const { witness, guest, things, has, place, heard, at } = await playing(open, t, options);
    await guest.press("#move");
    const edit = async (thing, name, pick, from, to, condition) => {
      const before = [await place(thing)];
      await guest.tap(await at(...pick));
      await guest.sees("#thing-name", name);
      const moves = () => witness.events.filter(({ request }) => request === "move").length;
      const earlier = moves();
      const pointer = await guest.hold(await at(...from));
      await guest.glide(pointer, await at(...from), await at(...to));
      await hasNoBox(guest);
      if (name === "Circle") await has(condition);
      await pointer.end();
      await has(condition);
      await heard();
      await guest.press("#undo");
      await guest.until(async () => JSON.stringify(await things()) === JSON.stringify(before));
      if (name !== "Circle") assert.equal(moves(), earlier + 1);
      await heard(); // The box moves back with the thing.
      await guest.press("#delete");
      await guest.until(async () => (await things()).length === 0);
      await hasNoBox(guest);
    };
    const circle = { kind: "KIND_CIRCLE", at: { x: 300, y: 300 }, radius: 80 };
    await edit(circle, "Circle", [300, 300], [385, 300], [455, 300], (each) => isAbout(each.radius, 150));
    const curve = { kind: "KIND_WALL", at: { x: 100, y: 200 }, to: { x: 300, y: 200 }, via: { xy: [200, 260] } };
    const isDoubled = ({ at: start, to, via }) =>
      isNear(start, 100, 200) && isNear(to, 500, 200) && isAbout(via.xy[1], 320);
    await edit(curve, "Wall", [200, 260], [300, 200], [500, 200], isDoubled);
    await edit(pen, "pen", [275, 275], [355, 355], [505, 405], spans(200, 200, 450, 450));
    await edit(pen, "pen", [275, 275], [195, 275], [95, 325], spans(100, 200, 350, 350));
    const dot = { ...pen, zone: { name: "dot", outline: [square(290, 290, 20)] } };
    await edit(dot, "dot", [300, 300], [316, 300], [416, 250], spans(390, 240, 410, 260));
    await edit(pen, "pen", [275, 275], [275, 275], [375, 225], (each) => isNear(each.at, 375, 225));
  });

  test(`by ${way}: the box shows and changes a thing's values`, async (t) => {
    const { server, witness, guest, has, place, at } = await playing(open, t, options);
    await witness.ask({ addSpecies: { name: "hawks" } });
    await place(pen);
    await place({ kind: "KIND_LIGHTBULB", at: { x: 230, y: 230 }, radius: 40 });
    await server.ctl("spawn", 5, "--at", "300,300");
    await guest.press("#move");
    await guest.tap(await at(310, 310));
    await guest.sees("#thing-counts", "5 in");
    await guest.choose("#thing-does", "DOES_EMIT");
    await guest.type("#thing-rate", "12\n");
    await guest.choose("#thing-species", "hawks");
    await guest.type("#thing-strength", "much\n");
    await guest.sees("#thing-reason", "Strength must be a number");
    await guest.type("#thing-strength", "0,5\n");
    await has(({ zone, rate, strength }) => zone?.species === "hawks" && rate === 12 && strength === 0.5);
    await guest.press('[aria-label="Strength, as a slider"]');
    await has(({ zone, strength }) => zone && strength !== 0.5);
    await server.ctl("set", "zone.pen.rate=3");
    await guest.has("#thing-rate", "value", "3");

    await guest.page.evaluate(() => document.activeElement.blur());
    await guest.tap(await at(20, 20));
    await hasNoBox(guest);
    await guest.tap(await at(230, 230));
    await guest.sees("#thing-name", "Lightbulb");
    await guest.type("#thing-radius", "75\n");
    await guest.type("#thing-strength", "-0.25\n");
    await has(({ radius, strength }) => radius === 75 && strength === -0.25);
  });
}

test("keys delete and deselect, but not while typing, and the selection goes with its thing", async (t) => {
  const { witness, guest, things, has, place, at } = await playing(open, t);
  const { keyboard } = guest.page;
  const select = async (thing, name) => {
    await place(thing);
    await guest.tap(await at(300, 300));
    await guest.sees("#thing-name", name);
  };
  await guest.press("#move");
  await select({ kind: "KIND_WALL", at: { x: 200, y: 300 }, to: { x: 400, y: 300 } }, "Wall");
  await guest.type("#thing-thickness", "144");
  for (const key of ["Backspace", "Enter"]) await keyboard.press(key);
  await has(({ radius }) => radius === 7);
  await witness.ask({ clear: {} });
  await hasNoBox(guest);

  for (const key of ["Delete", "Backspace"]) {
    await select(pen, "pen");
    await keyboard.press(key);
    await guest.until(async () => (await things()).length === 0);
  }
  await select(pen, "pen");
  await keyboard.press("Escape");
  await hasNoBox(guest);
});

test("a reset drops the selection and its handles, even if the new world has a thing with that id", async (t) => {
  const { server, guest, things, place, at } = await playing(open, t, { webgl: true });
  const isHandle = (r, g, b) => r === 0x2c && g === 0x62 && b === 0xad;
  const { id } = await place(pen);
  await guest.press("#move");
  await guest.tap(await at(275, 275));
  await guest.shows(isHandle, await at(275, 275));
  await server.ctl("reset");
  assert.equal((await things())[0].id, id);
  await hasNoBox(guest);
  await guest.until(async () => (await guest.pixels(isHandle)).count === 0);
});

test("on a phone, the box keeps below the notices, as they come", async (t) => {
  const { server, guest, place, at } = await playing(open, t, { ...phone, invite: [] });
  await place({ ...pen, zone: { name: "pen", outline: [square(100, 200, 390)] } });
  await guest.press("#move");
  await guest.tap(await at(300, 400));
  await guest.sees("#thing-name", "pen");
  await server.ctl("lock", "rules");
  await guest.sees("#notices", "locked");
  await guest.sees("#thing-reason", "locked");
  const [notices, box, picture] = await guest.page.evaluate(() =>
    ["notices", "thing", "picture"].map((id) => document.getElementById(id).getBoundingClientRect().toJSON()),
  );
  assert.ok(box.top >= notices.bottom && box.bottom <= picture.bottom);
});

test("under a lock the box says why its controls are off, and a drag moves nothing", async (t) => {
  const { server, guest, things, place, heard, at } = await playing(open, t, { invite: [] });
  const before = [await place(pen)];
  await guest.press("#move");
  await guest.tap(await at(275, 275));
  await server.ctl("lock", "rules");
  await guest.sees("#thing-reason", "locked");
  await guest.has("#thing-strength", "disabled", true);
  await guest.find("#thing-does");
  await server.ctl("lock", "edits");
  await guest.until(() => guest.page.$("#delete:disabled"));
  await guest.drag(await at(355, 355), await at(455, 455));
  await guest.page.keyboard.press("Delete");
  await guest.sees("#feed .refusal", "locked");
  await heard();
  assert.deepEqual(await things(), before);
});

test("in depth, a block is picked by its side, and is resized and drawn on at mid-depth", async (t) => {
  const { server, guest, has, place } = await playing(open, t);
  await server.ctl("set", "world.depth=200", "view.camera=orbit");
  await place({ ...pen, zone: { ...pen.zone, does: "DOES_BLOCK" } });
  const { x, y, width, height } = await (await guest.page.$("#stage")).boundingBox();
  const camera = Object.assign(new Camera(), {
    space: new Space({ width: 600, height: 600, depth: 200 }),
    width,
    height,
  });
  camera.choose("orbit");
  const at = (...point) => [x + camera.projection.see(vec(...point)).x, y + camera.projection.see(vec(...point)).y];
  await guest.press("#move");
  await guest.tap(at(275, 350, 20));
  await guest.sees("#thing-name", "pen");
  await guest.drag(at(355, 355, 100), at(455, 405, 100));
  await has(spans(200, 200, 425, 425));
  await guest.press("#zone");
  await guest.drag(at(50, 50, 100), at(150, 50, 100), at(100, 250, 100));
  await has((each) => isNear(each.at, 100, 150, 6));
});
