// Visits the page in a real browser, for the tests in tests/e2e that set up proxies, certificates and clusters.
// Usage: node networks.cjs VISIT ARGUMENT BOIDSCTL_COMMAND...
import assert from "node:assert/strict";
import { Guest, isMagenta, isRed, launchChromium, launchFirefox } from "./support/browser.js";
import { controller } from "./support/server.js";

const [visit, argument, ...boidsctl] = process.argv.slice(2);
const ctl = controller(boidsctl);

/** An admin types a code, sees the flock, plays, changes a rule, and starts a scenario from the gallery. */
async function mainPath(guest) {
  await ctl("reset", "classic", "--paused", "--set", "count=0", "--set", "colour=#ff00ff");
  await guest.page.goto(argument);
  await guest.sees("#reason", "type the code");
  await guest.type("#code", `${(await ctl("invite", "--short", "--role", "admin")).token}\n`);
  await guest.isIn("main");
  await guest.tap(await guest.pixelOf(200, 200));
  await guest.shows(isMagenta, await guest.pixelOf(200, 200), 25);
  await guest.press("#predator");
  await guest.tap(await guest.pixelOf(400, 300));
  await guest.shows(isRed, await guest.pixelOf(400, 300));
  await guest.press("#undo");
  await guest.until(async () => (await ctl("status")).predators === 0);
  await guest.openTab("rules");
  await guest.type('[data-key="max_speed"] .number', "3.5\n");
  await guest.until(async () => (await ctl("get")).max_speed === 3.5);
  await guest.openTab("world");
  await guest.press("button", "Scenarios…");
  await guest.find("[data-scenario=classic]");
  await guest.until(() => guest.property("[data-scenario=classic] img", "naturalWidth"));
  await guest.press("[data-scenario=classic]");
  await guest.sees("#counts", "50 boids");
}

async function opens(guest, address, session) {
  await guest.visit(address);
  await guest.isIn(session);
}

const visits = {
  main_path_in_chromium: mainPath,
  main_path_in_firefox: mainPath,
  opens_main: (guest) => opens(guest, argument, "main"),
  async lives_under_a_path(guest) {
    const [server, otherInvite] = argument.split(" ");
    await opens(guest, (await ctl("invite")).web_link, "main");
    await opens(guest, otherInvite, "main");
    for (const rest of ["", "/", "/main", "/index.html"]) await opens(guest, server + rest, "main");
    for (const session of ["class", "flock"])
      await opens(guest, (await ctl("--session", session, "invite")).web_link, session);
    for (const [rest, session] of [
      ["/Class/", "class"],
      ["/flock/", "flock"],
    ])
      await opens(guest, server + rest, session);
  },
  async follows_its_session(guest) {
    const [address, owner] = argument.split(" ");
    await guest.page.goto(address);
    await guest.sees("#counts", "50 boids");
    process.kill(Number(owner), "SIGKILL");
    await ctl("spawn", 7);
    await guest.sees("#counts", "57 boids");
  },
};

async function main() {
  const [browser, size] = visit.endsWith("firefox")
    ? [await launchFirefox(), null]
    : [await launchChromium(), [800, 500]];
  try {
    const guest = await Guest.open(browser, "about:blank", { webgl: visit.startsWith("main_path"), size });
    await visits[visit](guest);
    assert.deepEqual(guest.errors, []);
  } finally {
    await browser.close();
  }
}

main();
