// The rules, the formulas, and what the locks leave of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shareChromium } from "../support/browser.js";
import { Server, sleep } from "../support/server.js";

const open = shareChromium();
const row = (key, part) => `[data-key="${key}"] ${part}`;

/** Drags a slider from a third of its width. */
async function slide(guest, key, [right, down]) {
  const { x, y, width, height } = await (await guest.find(row(key, "[type=range]"))).boundingBox();
  const from = [x + width / 3, y + height / 2];
  await guest.drag(from, [from[0] + right, from[1] + down]);
}

for (const [way, options] of [
  ["mouse", {}],
  ["touch", { touch: true, size: [360, 640] }],
]) {
  test(`by ${way}: rules are dragged, typed, switched, explained and taken back`, async (t) => {
    const server = await Server.startEmpty(t);
    const guest = await open(t, server.address, options);
    const becomes = (key, condition) => guest.until(async () => condition((await server.ctl("get"))[key]));
    await guest.isIn("main");
    await guest.openTab("rules");
    const { max_speed: usual } = await server.ctl("get");

    await slide(guest, "max_speed", [150, 0]);
    await becomes("max_speed", (value) => value > usual);
    await guest.until(
      async () =>
        `${(await server.ctl("get")).max_speed}` === (await guest.property(row("max_speed", ".number"), "value")),
    );
    await guest.press(row("max_speed", ".back"));
    await becomes("max_speed", (value) => value === usual);
    if (guest.touch) {
      await slide(guest, "max_speed", [0, -80]);
      await sleep(300);
      assert.equal((await server.ctl("get")).max_speed, usual, "a finger that scrolls the panel changes no rule");
    } else {
      await (await guest.find(row("count", "[type=range]"))).press("ArrowRight");
      await becomes("count", (value) => value === 1);
    }

    await guest.type(row("noise", ".number"), "90\n");
    await becomes("noise", (value) => Math.abs(value - Math.PI / 2) < 1e-6);
    await guest.type(row("max_speed", ".number"), "5000\n");
    await guest.sees(row("max_speed", ".refusal"), "Max speed must be from 0 to 1000 units/tick, not “5000”.");
    await guest.type(row("max_speed", ".number"), "2,5\n");
    await becomes("max_speed", (value) => value === 2.5);
    await server.ctl("set", "max_speed=4");
    await guest.has(row("max_speed", ".number"), "value", "4");
    await guest.press(row("cohesion.enabled", "[type=checkbox]"));
    await becomes("cohesion.enabled", (value) => value === false);
    await guest.press(row("cohesion.weight", ".name"));
    await guest.sees(row("cohesion.weight", ".note"), "How hard a boid steers toward its neighbours.");
    await guest.choose(row("model", "select"), "vicsek");
    await becomes("model", (value) => value === "vicsek");
    await guest.type("#search", "color");
    await guest.find(row("colour", "[type=color]"));
    assert.equal(await guest.page.$(row("noise", "input")), null);
  });
}

test("where species differ, each shows its own value, and a nudge changes only that one", async (t) => {
  const server = await Server.startEmpty(t);
  const guest = await open(t, server.address);
  await guest.find(row("max_speed", ".number"));
  await server.ctl("reset", "two-species", "--paused");
  const before = await server.ctl("get");
  for (const key of ["species.blue.max_speed", "species.orange.max_speed"])
    await guest.has(row(key, ".number"), "value", `${before[key]}`);
  assert.equal(await guest.page.$(row("max_speed", "input")), null);
  await slide(guest, "species.blue.max_speed", [10, 0]);
  await guest.until(
    async () => (await server.ctl("get"))["species.blue.max_speed"] !== before["species.blue.max_speed"],
  );
  await guest.choose("#species", "orange");
  await guest.type(row("species.orange.noise", ".number"), "0\n");
  await guest.until(async () => (await server.ctl("get"))["species.orange.noise"] === 0);
  const after = await server.ctl("get");
  for (const key of ["species.orange.max_speed", "species.blue.noise"]) assert.equal(after[key], before[key], key);

  await guest.openTab("formulas");
  await guest.choose("#formula-species", "blue");
  await guest.type("#formula", "0.1 * unit(positon)");
  await guest.press("button", "Apply to blue");
  await guest.sees("#formula-mistake mark", "positon");
  await guest.type("#formula", "0.1 * unit(position)");
  await server.ctl("set", "species.blue.formula.push=velocity");
  await guest.sees("#feed", "formula.push");
  await guest.press("button", "Apply to blue");
  await guest.sees("#formula-state", "This is in force for blue.");
  const formulas = await server.ctl("get");
  assert.deepEqual(
    ["blue", "orange"].map((name) => formulas[`species.${name}.formula.push`]),
    ["0.1 * unit(position)", ""],
  );
  await (await guest.find("#examples")).select(await guest.property("#examples option:nth-child(2)", "value"));
  await guest.sees("#formula-state", "not in force");
  await guest.press("button", "Apply to blue");
  await guest.sees("#formula-state", "This is in force for blue.");
});

test("each lock says why for as long as it lasts, and the tool comes back after it", async (t) => {
  const server = await Server.startEmpty(t, "--require-token");
  const guest = await open(t, await server.invite());
  const pressed = async () => (await guest.text("#tools [aria-pressed=true]")).trim();
  await guest.isIn("main");
  assert.equal(await guest.text("#resume"), "", "a player has no admin's controls");
  await guest.press("#wall");
  for (const [lock, reason, tool, scares] of [
    ["rules", "locked the rules", "Wall", true],
    ["edits", "locked the edits", "Scare", true],
    ["all", "locked the session", "Move", false],
  ]) {
    await server.ctl("lock", lock);
    for (const place of ["#notices", "#rules-reason"]) await guest.sees(place, reason);
    assert.match(await guest.text("#notices"), /Paused/);
    assert.ok(await guest.property(row("max_speed", "[type=range]"), "disabled"));
    assert.equal(await pressed(), tool);
    assert.equal(await guest.property("#scare", "ariaDisabled"), `${!scares}`);
  }
  await guest.press(row("max_speed", ".name"));
  await guest.sees(row("max_speed", ".note"), "The top speed.");
  await guest.press("#spawn");
  await guest.sees("#feed", "so you can only watch");
  await server.ctl("unlock");
  await guest.until(async () => (await pressed()) === "Wall");
  assert.equal(await guest.text("#notices"), "Paused");
  await server.ctl("watcher", "add", (await server.ctl("status")).member_names[0]);
  await guest.sees("#notices", "An admin has made you a watcher.");
});
