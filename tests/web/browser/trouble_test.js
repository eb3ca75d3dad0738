// A network that drops out, a server that restarts or cannot store, and a tab that nobody looks at.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { isRed, shareChromium } from "../support/browser.js";
import { Relay } from "../support/relay.js";
import { run, Server, sleep } from "../support/server.js";

const open = shareChromium({ whole: true });
const speedBox = '[data-key="max_speed"] .number';

// These mostly wait.
describe("trouble", { concurrency: true }, () => {
  test("a silent drop is noticed, shows the server's values, and applies no old edit", async (t) => {
    const server = await Server.startEmpty(t);
    const relay = await Relay.start(t, server.port);
    const guest = await open(t, relay.address);
    const before = await server.ctl("get");
    await guest.isIn("main");
    const box = await guest.find(speedBox);
    relay.dropOut();
    await guest.type(speedBox, "7\n");
    await guest.sees("#notices", "Trying again");
    await guest.has(speedBox, "value", `${before.max_speed}`);
    assert.ok(await box.evaluate((element) => element.disabled));
    assert.equal(await guest.text("#counts"), "Not connected");
    await guest.tap(await guest.pixelOf(300, 300));
    await guest.sees("#feed", "You are not connected, so nothing was changed.");
    await guest.sees("#feed", "your last change may not have been made");

    relay.comeBack();
    await guest.sees("#counts", "0 boids");
    await guest.tap(await guest.pixelOf(300, 300));
    await guest.sees("#counts", "8 boids");
    assert.equal((await server.ctl("get")).max_speed, before.max_speed);
  });

  test("after a restart the page is the same member, and plays on", async (t) => {
    const server = await Server.startEmpty(t, "--require-token");
    const guest = await open(t, await server.invite(), { touch: true, size: [360, 640] });
    await guest.isIn("main");
    const members = await server.ctl("members");
    for (const [signal, boids] of [
      ["SIGTERM", 8],
      ["SIGKILL", 16],
    ]) {
      await server.stop(signal);
      await guest.sees("#notices", "Trying again");
      await server.startAgain();
      await guest.isIn("main");
      await guest.tap(await guest.pixelOf(300, 300));
      await guest.sees("#counts", `${boids} boids`);
      assert.deepEqual(await server.ctl("members"), members);
    }
  });

  test("an edit that could not be stored is not called undone, and is repeated until it is stored", async (t) => {
    const server = await Server.startEmpty(t);
    const guest = await open(t, server.address);
    const limitFiles = (bytes) => run("prlimit", ["--pid", `${server.pid}`, `--fsize=${bytes}:unlimited`]);
    await guest.isIn("main");
    // If a write of the server's own fails first, it refuses the edit instead, and the test starts over.
    await guest.until(async () => {
      await limitFiles("unlimited");
      await guest.until(() => server.ctl("set", "noise=0.1").catch(() => false));
      await limitFiles(1);
      await guest.tap(await guest.pixelOf(300, 300));
      const isUnstored = async () =>
        (await guest.text("#notices")).includes("Your change is made, but the server has not been able to save it.");
      await guest.until(async () => (await isUnstored()) || guest.text("#feed .refusal"));
      return isUnstored();
    });
    assert.doesNotMatch(await guest.text("#feed"), /not done/i);
    await guest.sees("#counts", "8 boids");
    await limitFiles("unlimited");
    await guest.until(async () => (await guest.text("#notices")) === "Paused");
    await server.stop("SIGKILL");
    await server.startAgain();
    assert.equal((await server.ctl("status")).boids, 8);
  });

  test("a hidden tab takes no snapshots, stays a member, and shows the present when it is back", async (t) => {
    const server = await Server.start(t, "--set", "count=5");
    const guest = await open(t, "about:blank");
    const network = await guest.page.createCDPSession();
    const messages = [];
    network.on("Network.webSocketFrameReceived", ({ response }) => messages.push(JSON.parse(response.payloadData)));
    await network.send("Network.enable");
    await guest.visit(server.address);
    await guest.isIn("main");
    await guest.page.browserContext().newPage();
    await guest.until(() => guest.page.evaluate(() => document.hidden));
    await guest.until(async () => {
      messages.length = 0;
      await sleep(500);
      return !messages.length;
    });
    await server.ctl("pause");
    await server.ctl("predator", "add", "--at", "100,100");
    await guest.until(() => messages.some(({ event }) => event?.request === "place"));
    await sleep(300);
    assert.ok(messages.every(({ snapshot }) => !snapshot));
    await guest.page.bringToFront();
    await guest.shows(isRed, await guest.pixelOf(100, 100));
    assert.ok(messages.every(({ welcome }) => !welcome));
  });
});
