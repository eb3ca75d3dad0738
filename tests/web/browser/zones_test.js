// The Zone tool: words, pictures and freehand shapes, and how zones look.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { truncateSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { shareChromium } from "../support/browser.js";
import { boundsOf, isNear, phone, playing, square } from "../support/playing.js";
import { scratch } from "../support/server.js";

const open = shareChromium();

const isObstacle = (r, g, b) => r === 0x62 && g === 0x6e && b === 0x96;
const isGatherEdge = (r, g, b) => g > 70 && b > g && g > r + 22;

/** Black in its left half, and white in its right. Noise makes the file large. */
function halfDark(width, height, noise = 0) {
  const png = new PNG({ width, height });
  png.data = randomBytes(4 * width * height).map((byte, i) =>
    i % 4 === 3 ? 255 : (i >> 2) % width < width / 2 ? byte & noise : 255 - (byte & noise),
  );
  return PNG.sync.write(png);
}

function fileWith(t, name, content) {
  const path = `${scratch(t)}/${name}`;
  writeFileSync(path, content);
  return path;
}

async function openPicture(guest, path) {
  await guest.has("#zone-bar", "ariaBusy", "false");
  const [chooser] = await Promise.all([guest.page.waitForFileChooser(), guest.press("#image")]);
  await chooser.accept([path]);
}

for (const [way, options] of [
  ["mouse", {}],
  ["touch", phone],
]) {
  test(`by ${way}: a word replaces the last at the same height, and another goes beside it`, async (t) => {
    const { guest, things, has } = await playing(open, t, options);
    const form = async (word) => {
      await guest.has("#zone-bar", "ariaBusy", "false");
      const before = JSON.stringify(await things());
      await guest.type("#zone-word", word);
      await guest.press("#zone-form");
      await guest.has("#zone-word", "value", "");
      assert.notEqual(JSON.stringify(await things()), before);
      return (await things()).at(-1);
    };
    await guest.press("#zone");
    const first = await form("MUSEUM");
    assert.equal(first.zone.does, "DOES_GATHER");
    assert.ok(isNear(first.at, 300, 300) && boundsOf(first).width > 400);
    await guest.sees("#zone-form", "Replace");
    const second = await form("UM");
    assert.deepEqual([second.id, second.zone.name], [first.id, "zone1"]);
    assert.ok(Math.abs(boundsOf(second).height - boundsOf(first).height) < 1);
    const third = await form("MUSEUM");
    assert.ok(isNear(third.at, 300, 300) && Math.abs(boundsOf(third).width - boundsOf(first).width) < 1);

    await guest.press("button", "Add another");
    await guest.sees("#zone-form", "Form it");
    const other = await form("Ωμέγα");
    assert.equal(other.zone.name, "zone2");
    assert.ok(boundsOf(other).top > boundsOf(first).bottom);
    await guest.press("#undo");
    await guest.sees("#zone-form", "Form it");
    await guest.press("#undo");
    await has((each) => boundsOf(each).width < 200);

    await guest.type("#zone-word", `${"long".repeat(26)}\n`);
    await guest.sees("#feed .refusal", "100");
    assert.equal((await guest.property("#zone-word", "value")).length, 104);
  });

  test(`by ${way}: a freehand shape, a disc and a curved wall are each one thing, which Erase removes`, async (t) => {
    const { guest, things, has, heard, at } = await playing(open, t, options);
    const draw = async (...corners) => guest.drag(...(await Promise.all(corners.map((each) => at(...each)))));
    await guest.press("#zone");
    await guest.choose("#zone-does", "DOES_BLOCK");
    await draw([50, 50], [250, 50]);
    await guest.sees("#feed", "A line has no inside.");
    await draw([50, 50], [250, 50], [150, 200]);
    const triangle = await has(({ zone }) => zone.does === "DOES_BLOCK");
    assert.deepEqual([triangle.zone.outline[0].xy.length, isNear(triangle.at, 150, 125)], [6, true]);
    await guest.shows(isObstacle, await at(150, 100));
    await guest.sees("#zone-form", "Replace");
    await guest.choose("#zone-does", "DOES_EMIT");
    await guest.tap(await at(450, 120));
    await has(({ zone, at: place }) => zone.does === "DOES_EMIT" && !zone.outline.length && isNear(place, 450, 120));

    await guest.press("#wall");
    await draw([100, 300], [300, 400], [500, 300]);
    const curve = await has(({ kind }) => kind === "KIND_WALL");
    assert.ok(curve.via.xy.length === 2 && isNear({ x: curve.via.xy[0], y: curve.via.xy[1] }, 300, 400));
    await draw([100, 520], [300, 526], [500, 520]);
    assert.ok(!(await has(({ to }) => to && isNear(to, 500, 520))).via?.xy.length);
    assert.equal((await has(({ id }) => id === triangle.id)).zone.does, "DOES_BLOCK");

    await heard();
    await guest.press("#erase");
    for (const place of [
      [300, 400],
      [150, 100],
      [500, 120],
    ])
      await guest.tap(await at(...place));
    await guest.until(async () => (await things()).length === 1);
    await has(({ to }) => isNear(to, 500, 520));
  });
}

test("a player's picture goes as it is if it is small, and is otherwise made to fit, and upright", async (t) => {
  const prepare = () => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      window.lastPicture = JSON.parse(text).request?.place?.drawing?.picture ?? window.lastPicture;
      send.call(this, text);
    };
  };
  const { guest, witness, has, heard } = await playing(open, t, { ...phone, invite: [], prepare });
  const traced = async (name, content) => {
    await openPicture(guest, fileWith(t, name, content));
    const { width, height, left, top } = boundsOf(await has(({ zone }) => zone));
    await guest.sees("#zone-form", "Replace");
    await witness.ask({ clear: {} });
    await heard();
    const sent = Buffer.from(await guest.page.evaluate(() => window.lastPicture), "base64");
    return { sent, box: [left, top, width, height].map((each) => 20 * Math.round(each / 20)) };
  };
  await guest.press("#zone");
  const small = halfDark(80, 40);
  assert.deepEqual(await traced("small.png", small), { sent: small, box: [60, 180, 240, 240] });
  const noisy = await traced("noisy.png", halfDark(1000, 500, 63));
  assert.deepEqual([noisy.sent.toString("hex", 0, 2), noisy.box], ["ffd8", [60, 180, 240, 240]]);
  const drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4"><path d="M0 0h4v4H0z"/></svg>';
  const vector = await traced("logo.svg", drawing);
  assert.deepEqual([vector.sent.toString("latin1", 1, 4), vector.box], ["PNG", [60, 180, 240, 240]]);

  // Its Exif block says that the camera was held a quarter turn round.
  const exif = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
  const photo = Buffer.concat([noisy.sent.subarray(0, 2), exif, noisy.sent.subarray(2)]);
  assert.deepEqual((await traced("photo.jpg", photo)).box, [180, 60, 240, 240]);
});

test("the last word or picture wins over a picture that is still being read", async (t) => {
  // A file whose name starts with "slow" is read only once the test lets it go.
  const prepare = () => {
    const { arrayBuffer } = Blob.prototype;
    Blob.prototype.arrayBuffer = async function () {
      if (this.name?.startsWith("slow")) await new Promise((done) => (window.letGo = done));
      return arrayBuffer.call(this);
    };
    const { readAsDataURL } = FileReader.prototype;
    FileReader.prototype.readAsDataURL = function (blob) {
      this.addEventListener("loadend", () => blob.name?.startsWith("slow") && window.reads++);
      readAsDataURL.call(this, blob);
    };
  };
  const { guest, witness, things, has } = await playing(open, t, { prepare });
  await guest.press("#zone");
  const input = await guest.page.$("#zone-file");
  const overtakes = async (choose, condition) => {
    await guest.page.evaluate(() => (window.reads = 0));
    await input.uploadFile(fileWith(t, "slow.png", halfDark(40, 80)));
    await guest.sees("#notices", "Tracing “slow.png”…");
    await choose();
    const zone = await has(condition);
    await guest.until(async () => !(await guest.text("#notices")).includes("Tracing"));
    await guest.page.evaluate(() => window.letGo());
    // It is read once to be measured, and once to be sent. Whatever the page sends then comes before its next edit.
    await guest.until(() => guest.page.evaluate(() => window.reads === 2));
    const { tick } = witness.snapshot;
    await guest.press("#step");
    await guest.until(() => witness.snapshot.tick !== tick);
    assert.deepEqual(await things(), [zone]);
  };
  const small = fileWith(t, "small.png", halfDark(80, 40));
  await overtakes(
    () => input.uploadFile(small),
    (each) => Math.abs(boundsOf(each).width - boundsOf(each).height) < 9,
  );
  await overtakes(
    () => guest.type("#zone-word", "LAST\n"),
    ({ zone }) => zone.outline.length > 3,
  );
  assert.equal(witness.events.filter(({ request }) => request === "place" || request === "move").length, 2);
});

test("a word that replaces a disc is as large as fits about its middle", async (t) => {
  const { guest, has, at } = await playing(open, t);
  await guest.press("#zone");
  await guest.tap(await at(200, 300));
  await guest.sees("#zone-form", "Replace");
  await guest.type("#zone-word", "MUSEUM\n");
  const word = await has(({ zone }) => zone.outline.length);
  assert.ok(isNear(word.at, 200, 300) && Math.abs(boundsOf(word).width - 400) < 9);
});

test("an empty, broken, cut or huge picture is refused, and the zone stays", async (t) => {
  const { guest, things } = await playing(open, t);
  await guest.press("#zone");
  await guest.type("#zone-word", "STAY\n");
  await guest.sees("#zone-form", "Replace");
  const before = await things();
  const heavy = fileWith(t, "heavy.png", "");
  truncateSync(heavy, 33 * 2 ** 20);
  const vast = '<svg xmlns="http://www.w3.org/2000/svg" width="20000" height="20000"/>';
  const photo = await guest.page.screenshot({ type: "jpeg" });
  for (const [path, message] of [
    [fileWith(t, "cut.jpg", photo.subarray(0, 3000)), "“cut.jpg” is cut short"],
    [fileWith(t, "cut.png", halfDark(80, 40, 63).subarray(0, 3000)), "“cut.png” is cut short"],
    [fileWith(t, "empty.png", ""), "“empty.png” is empty."],
    [fileWith(t, "<b>.png", "no picture"), "“<b>.png” is broken"],
    [heavy, "at most 32 MiB"],
    [fileWith(t, "vast.svg", vast), "at most 120 million pixels"],
  ]) {
    await openPicture(guest, path);
    await guest.sees("#feed .refusal", message);
  }
  assert.deepEqual(await things(), before);
});

test("a scenario file is opened along with its pictures", async (t) => {
  const { guest, has } = await playing(open, t, { invite: ["--role", "admin"] });
  const toml = '[[place]]\nkind = "zone"\nname = "logo"\ndoes = "block"\npicture = "art/logo.png"\n';
  const [scenario, picture] = [fileWith(t, "mine.toml", toml), fileWith(t, "logo.png", halfDark(80, 40))];
  await guest.openTab("world");
  const input = await guest.page.$("#scenario-file");
  for (const [path, message] of [
    [picture, "Choose one scenario file"],
    [scenario, "logo.png"],
  ]) {
    await input.uploadFile(path);
    await guest.sees("#feed .refusal", message);
    await guest.has("#scenario-file", "value", "");
  }
  await input.uploadFile(picture, scenario);
  await has(({ zone }) => zone?.name === "logo" && zone.outline.length === 1);
});

test("a gathering zone shows only to Zone and Move, a block is hollow when off, and counts are plotted", async (t) => {
  const { server, guest, place, at } = await playing(open, t);
  const hides = (condition) => guest.until(async () => (await guest.pixels(condition)).count === 0);
  await server.ctl("set", "world.edges=wrap");
  await place({ kind: "KIND_ZONE", zone: { does: "DOES_GATHER", outline: [square(100, 100, 200)] } });
  for (const tool of ["zone", "move"]) {
    await guest.press(`#${tool}`);
    await guest.shows(isGatherEdge, await at(200, 200), 60);
    await guest.press("#scare");
    await hides(isGatherEdge);
  }

  const outline = [square(350, 350, 200), square(400, 400, 100)];
  await place({ kind: "KIND_ZONE", zone: { name: "ring", does: "DOES_BLOCK", outline } });
  const [[left], [right]] = [await at(0, 0), await at(100, 0)];
  const filled = async () => (await guest.pixels(isObstacle)).count / (right - left) ** 2;
  await guest.until(async () => Math.abs((await filled()) - 3) < 0.3);
  await server.ctl("set", "zone.ring.strength=0");
  await guest.until(async () => (await filled()) < 0.1);

  await place({ kind: "KIND_ZONE", at: { x: 150, y: 450 }, radius: 90, zone: { name: "pen" } });
  await server.ctl("spawn", 7, "--at", "150,450");
  await guest.openTab("plots");
  await guest.sees("#plots-page", "in_pen 7");
  await guest.choose("#plotted-zone", "ring");
  await guest.sees("#plots-page", "entered_ring 0");
  await guest.openTab("rules");
  await guest.type("#search", "strength");
  await guest.find('[data-key="lightbulb.strength"]');
  assert.equal(await guest.page.$('[data-key^="zone."]'), null);
});

test("in depth, forming a word turns the camera to look from above", async (t) => {
  const { server, witness, guest, heard, has } = await playing(open, t);
  await server.ctl("set", "world.depth=200", "view.camera=ground");
  await heard();
  await guest.press("#zone");
  await guest.type("#zone-word", "HOME\n");
  assert.ok(boundsOf(await has(({ zone }) => zone)).width > 400);
  await guest.sees("#zone-form", "Replace");
  // From above, the pointer goes up the map as it goes up the picture.
  await guest.page.mouse.move(...(await guest.pixelOf(300, 150)));
  await guest.until(() => witness.snapshot.cursors.find(({ at }) => isNear(at, 300, 125, 25)));
});

test("with a mouse, the word's box takes the keys until Escape, and Ctrl+Z there undoes the word", async (t) => {
  const prepare = () => (window.matchMedia = () => ({ matches: true }));
  const { guest, things } = await playing(open, t, { prepare });
  const { keyboard } = guest.page;
  await keyboard.press("z");
  await guest.find("#zone-word:focus");
  await keyboard.type("wave\n");
  await guest.sees("#zone-form", "Replace");
  await guest.find("#zone-word[data-shows=session]");
  await keyboard.down("Control");
  await keyboard.press("z");
  await keyboard.up("Control");
  await guest.until(async () => (await things()).length === 0);
  await keyboard.press("Escape");
  await keyboard.press("w");
  await guest.has("#wall", "ariaPressed", "true");
});
