// A slip of the finger, or someone else's edit, loses no work.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Guest, isRed, shareChromium } from "../support/browser";
import { Client } from "../support/client";
import { Server, sleep } from "../support/server";

const open = shareChromium();
const phone = { touch: true, size: [360, 640] };
const count = '[data-key="count"] .number';

async function pressUndo({ page: { keyboard } }) {
  await keyboard.down("Control");
  await keyboard.press("z");
  await keyboard.up("Control");
}

describe("slips", { concurrency: 2 }, () => {
  test("a double tap acts once, and never confirms", async (t) => {
    const server = await Server.startEmpty(t);
    const witness = await Client.join(t, server);
    for (const name of ["b", "c"]) await server.ctl("species", "add", name);
    await server.ctl("bookmark", "add", "start");
    for (let i = 0; i < 2; i++) await server.invite();
    const admin = await open(t, server.address, phone);
    await admin.openTab("world");
    await admin.doubleTap("#bookmarks button", "Remove");
    await admin.doubleTap("#bookmarks button", "Restore");
    await admin.doubleTap("button", "Restart");
    await admin.doubleTap("#species-list button");
    await admin.openTab("people");
    await admin.doubleTap("#invites button");
    await witness.ask({ pause: {} });
    const requests = witness.events.map((each) => each.request).filter(Boolean);
    assert.deepEqual(requests.slice(3), ["restore_bookmark", "reset", "remove_species", "pause"]);
    assert.equal((await server.ctl("token", "list")).length, 1);
  });

  test("a half-typed number is not sent by anyone else's edit, and Ctrl+Z shows what the server has", async (t) => {
    const server = await Server.startEmpty(t);
    await server.ctl("species", "add", "b", "--set", "count=0");
    const guest = await open(t, await server.invite());
    await guest.type(count, "15");
    await server.ctl("spawn", 40, "--species", "b");
    await guest.sees("#counts", "40 boids");
    await guest.frames();
    await guest.page.keyboard.type("0\n");
    await guest.sees("#counts", "150 boids");
    assert.doesNotMatch(await guest.text("#feed"), /count to 15$/m);

    const speed = '[data-key="max_speed"] .number';
    const before = (await server.ctl("get")).max_speed;
    await guest.type(speed, "7\n");
    await guest.until(async () => (await server.ctl("get")).max_speed === 7);
    await pressUndo(guest);
    await guest.has(speed, "value", `${before}`);
    assert.equal((await server.ctl("get")).max_speed, before);

    await guest.type(speed, "1");
    await server.ctl("lock", "rules");
    await guest.has(speed, "value", `${before}`);
    await server.ctl("unlock");
    await guest.press("#look-tab");
    assert.equal((await server.ctl("get")).max_speed, before);
  });

  test("a draft formula stays, an emptied one hides nothing, and an example can be taken back", async (t) => {
    const server = await Server.startEmpty(t);
    await server.ctl("species", "add", "b");
    const guest = await open(t, server.address);
    await guest.openTab("formulas");
    await guest.type("#formula", "x");
    await guest.page.keyboard.press("Backspace");
    await server.ctl("set", "formula.push=velocity");
    await guest.has("#formula", "value", "velocity");

    await guest.type("#formula", "2 * heading");
    await server.ctl("set", "species.b.formula.push=heading");
    await guest.sees("#feed", "heading");
    await guest.frames();
    assert.equal(await guest.property("#formula", "value"), "2 * heading");

    const witness = await Client.join(t, server);
    const { examples } = (await witness.ask({ getFormulaHelp: {} })).formulaHelp;
    for (const example of examples.filter(({ key }) => key === "formula.push").slice(0, 2)) {
      await guest.choose("#examples", example.title);
      await guest.has("#formula", "value", example.formula);
    }
    await guest.press("button", "Revert");
    await guest.has("#formula", "value", "2 * heading");

    await guest.choose("#formula-species", "b");
    await guest.has("#formula", "value", "heading");
    await guest.type("#formula", "3 * heading");
    await server.ctl("species", "remove", "b");
    await guest.sees("#formula-in-force", "velocity");
    assert.equal(await guest.property("#formula", "value"), "3 * heading");

    await guest.page.reload();
    await guest.openTab("formulas");
    await guest.has("#formula", "value", "3 * heading");
    await guest.press("button", "Revert");
    await guest.has("#formula", "value", "velocity");
    await guest.page.keyboard.down("Control");
    await guest.page.keyboard.press("z");
    await guest.has("#formula", "value", "3 * heading");
  });

  test("on a phone, the panel keeps Undo, and neither scrolling nor leaving a box changes anything", async (t) => {
    const server = await Server.startEmpty(t);
    const guest = await open(t, server.address, phone);
    await guest.openTab("world");
    await guest.type("#new-species", "Möwe\n");
    await guest.sees("#species-list", "Möwe");
    await guest.tap(await guest.pixelOf(300, 200));
    await guest.press("#undo");
    await guest.until(async () => !(await guest.text("#species-list")).includes("Möwe"));
    await guest.press("#redo");
    await guest.sees("#species-list", "Möwe");
    assert.equal((await guest.text("#species-list")).match(/Remove/g).length, 2);
    assert.equal((await server.ctl("status")).boids, 0);

    await guest.openTab("look");
    const [x, y] = await guest.middleOf("#look-size");
    await guest.drag([x + 30, y], [x + 30, y - 100]);
    assert.match(await guest.text("#look-page"), /Size 1×/);
  });

  test("two tabs keep each other's looks", async (t) => {
    const server = await Server.startEmpty(t);
    const first = await open(t, server.address);
    const second = await Guest.open(first.page.browserContext(), server.address);
    for (const [tab, key, value] of [
      [second, "shape", "fish"],
      [first, "colours", "speed"],
    ]) {
      await tab.page.bringToFront();
      await tab.openTab("look");
      await tab.choose(`#look-${key}`, value);
    }
    await first.page.reload();
    await first.openTab("look");
    await first.has("#look-colours", "value", "speed");
    assert.equal(await first.property("#look-shape", "value"), "fish");
  });

  test("a finger that sets off at once moves the view, and one that rests first takes a predator", async (t) => {
    const server = await Server.startEmpty(t);
    await server.ctl("set", "predator.speed=0.001");
    await server.ctl("predator", "add", "--at", "300,300");
    await server.ctl("resume");
    const witness = await Client.join(t, server);
    const guest = await open(t, server.address, phone);
    await guest.press("#move");
    const [from, to] = [await guest.pixelOf(300, 300), await guest.pixelOf(450, 300)];
    await guest.shows(isRed, from);
    const input = await guest.page.createCDPSession();
    const touch = (type, ...places) =>
      input.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y]) => ({ x, y })) });
    await Promise.all([touch("touchStart", from), touch("touchMove", to)]);
    await touch("touchEnd");
    await guest.shows(isRed, to);
    assert.ok(witness.events.every(({ request }) => request !== "move"));
    await touch("touchStart", to);
    await sleep(500);
    await touch("touchMove", from);
    await touch("touchEnd");
    await guest.until(() => witness.events.some(({ request }) => request === "move"));
  });

  test("after Look away the camera leaves the admin's boid", async (t) => {
    const server = await Server.startEmpty(t);
    await server.ctl("spawn", 1, "--at", "500,500");
    await server.ctl("predator", "add", "--at", "300,300");
    const admin = await Client.join(t, server);
    const pupil = await open(t, server.address);
    await pupil.isIn("main");
    const { id } = (await admin.ask({ inspect: {} })).inspection;
    await admin.ask({ present: { summons: true, outlook: { camera: "orbit", boid: id, followsBoid: true } } });
    await pupil.shows(isRed, await pupil.pixelOf(100, 100), 40);
    await pupil.press("button", "Look away");
    await pupil.shows(isRed, await pupil.pixelOf(300, 300));
  });

  test("while the server is away the page opens no WebSocket, and WebGL takes the first vertex", async (t) => {
    const server = await Server.startEmpty(t);
    const prepare = () => {
      Object.assign(window, { sockets: 0, convention: 0 });
      window.WebSocket = new Proxy(WebSocket, { construct: (type, words) => (window.sockets++, new type(...words)) });
      WebGL2RenderingContext.prototype.getExtension = (name) =>
        name === "WEBGL_provoking_vertex"
          ? { FIRST_VERTEX_CONVENTION_WEBGL: 7, provokingVertexWEBGL: (way) => (window.convention = way) }
          : null;
    };
    const guest = await open(t, server.address, { prepare, webgl: true, size: [360, 300] });
    await guest.isIn("main");
    await server.stop("SIGKILL");
    await guest.sees("#notices", "Trying again");
    await sleep(1000);
    await server.startAgain();
    await guest.isIn("main");
    assert.deepEqual(await guest.page.evaluate(() => [window.sockets, window.convention]), [2, 7]);
  });
});
