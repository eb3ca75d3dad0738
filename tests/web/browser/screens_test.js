// Every screen, at three sizes: axe finds nothing serious, and a finger can use it.
// With BOIDS_SCREENSHOTS=FOLDER, it also saves a picture of each.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { shareChromium } from "../support/browser.js";
import { Client } from "../support/client.js";
import { Server } from "../support/server.js";

const open = shareChromium();
const sizes = [
  [844, 390],
  [1440, 900],
  [360, 640],
];
const formulas = [
  "start=crowding_of_the_neighbourhood = 0;",
  "update=crowding_of_the_neighbourhood = count(other.id != id, within=30);",
  "colour=crowding_of_the_neighbourhood / 20",
  "colours=#56b4e9,#ffffff",
];
const folder = process.env.BOIDS_SCREENSHOTS;

/** Runs in the page. */
function faultsOfLayout() {
  const faults = [];
  for (const control of document.querySelectorAll("button, input, select, textarea, summary, a")) {
    if (!control.checkVisibility()) continue;
    const { width, height, left, right } = control.getBoundingClientRect();
    const name = control.outerHTML.slice(0, 100);
    if (Math.min(width, height) < 43.9) faults.push(`${name} is ${width} by ${height}`);
    if (left < 0 || right > innerWidth + 0.5) faults.push(`${name} sticks out`);
    if (control.matches("input, select, textarea") && parseFloat(getComputedStyle(control).fontSize) < 16)
      faults.push(`${name} has small text`);
  }
  for (const box of document.querySelectorAll("html, [role=tabpanel], dialog, #join"))
    if (box.scrollWidth > box.clientWidth) faults.push(`${box.id} scrolls sideways`);
  return faults;
}

async function check(guest, screen) {
  for (const size of sizes) {
    await guest.resize(...size);
    await guest.frames();
    if (folder) await guest.page.screenshot({ path: `${folder}/${size[0]}-${screen}.png` });
    assert.deepEqual(await guest.page.evaluate(faultsOfLayout), [], `${screen} at ${size}`);
  }
  if (!(await guest.page.evaluate(() => "axe" in window))) await guest.page.evaluate(axe.source);
  const { violations, passes } = await guest.page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${screen}: ${id}: ${html}`)),
    [],
  );
  assert.ok(passes.length > 10);
}

test("every screen is accessible, and has targets of 44 pixels and boxes with 16-pixel text", async (t) => {
  const server = await Server.start(t, "--require-token");
  await server.ctl(
    "reset",
    "two-species",
    "--paused",
    "--set",
    `count=${folder ? 1200 : 100}`,
    "--set",
    "predator.count=2",
    ...formulas.flatMap((each) => ["--set", `species.blue.formula.${each}`]),
  );
  await server.ctl("step", 200);
  await server.ctl("bookmark", "add", "Before the hawks came to the valley");
  const { token } = await server.ctl("invite", "--role", "admin", "--all-sessions");
  const other = await Client.join(t, server, { token, name: "Wolfeschlegelsteinhausenbergerdorff" });
  const guest = await open(t, server.address, { touch: true, size: sizes[2], webgl: Boolean(folder) });
  await guest.sees("#reason", "type the code");
  await check(guest, "code");
  await guest.type("#code", `${server.address}/nope#${token}\n`);
  await guest.sees("#sessions", "main");
  await check(guest, "no-session");
  await guest.press("#sessions a");
  await guest.isIn("main");
  await other.ask({ present: { summons: true, outlook: {} } });
  await guest.sees("#notices", "following");
  await check(guest, "flock");
  await other.ask({ present: {} });
  for (let i = 0; i < (folder ? 40 : 1); i++) await other.ask({ step: { ticks: 60 } });

  await guest.press("#zone");
  await guest.type("#zone-word", "FLOCK\n");
  await guest.sees("#zone-form", "Replace");
  await check(guest, "zone");
  await guest.press("#move");
  await guest.choose("#thing-does", "DOES_EMIT");
  await guest.find("#thing-rate");
  await check(guest, "thing");

  const preparations = {
    rules: () => guest.press(".rule .name"),
    formulas: async () => {
      await guest.type("#formula", "0.1 * unit(positon)");
      await guest.press("#apply-formula");
      await guest.find("mark");
      await check(guest, "mistake");
      await guest.press("#add-formula");
      await check(guest, "other-formulas");
      await guest.press("#formula-chips button", "colour");
      await guest.find("#formula-colours");
    },
    world: () => {},
    people: () => guest.find("#invites li"),
    look: () => {},
    plots: () => {},
    inspect: async () => {
      await guest.press("button", "Pick any boid");
      await guest.find("#ranges");
    },
  };
  for (const [tab, prepare] of Object.entries(preparations)) {
    await guest.openTab(tab);
    await prepare();
    await check(guest, tab);
  }
  for (const [tab, label, id] of [
    ["world", "Scenarios…", "gallery"],
    ["people", "Join card", "card"],
  ]) {
    await guest.openTab(tab);
    await guest.press("button", label);
    await guest.find(`#${id}`);
    await check(guest, id);
    await guest.press(`#${id} button`, "Close");
  }

  await server.ctl(
    "reset",
    "hawks",
    "--set",
    "game.pieces=2",
    "--set",
    "count=50",
    "--set",
    "population.limit=50",
    "--paused",
  );
  await guest.sees("#lobby-code", "-");
  await check(guest, "lobby");
  await other.ask({ startRound: {} });
  await server.ctl("step", 900);
  await guest.find("#own-score");
  await check(guest, "round");
  await guest.press("#corner button", "Stop");
  await guest.find("#podium");
  await check(guest, "results");
  await guest.press("#menu");
  await check(guest, "menu");

  await server.ctl("reset", "two-species", "--paused", "--set", "count=100");
  await server.ctl("lock", "edits");
  await guest.visit(await server.invite());
  await guest.openTab("rules");
  await check(guest, "locked");
  await guest.press("#panel");
  await server.stop("SIGTERM");
  await guest.sees("#notices", "Trying again");
  await check(guest, "offline");
});
