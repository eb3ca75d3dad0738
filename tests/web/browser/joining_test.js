// Getting in, and a way on from every screen that keeps a guest out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shareChromium } from "../support/browser.js";
import { Client } from "../support/client.js";
import { Server } from "../support/server.js";

const open = shareChromium();

async function withClass(t, ...flags) {
  const server = await Server.startEmpty(t, ...flags);
  await server.ctl("session", "create", "class", "--scenario", "classic", "--paused");
  return server;
}

test("a mistyped address leads to its session, and an unknown session to a list of those there are", async (t) => {
  const server = await withClass(t);
  const guest = await open(t, `${server.address}/nope`);
  await guest.sees("#reason", "There is no session “nope”.");
  await guest.sees("#sessions", "class");
  assert.doesNotMatch(await guest.text("body"), /boidsctl|Trying again/);
  await guest.press("#sessions a[href$=class]");
  await guest.isIn("class");
  assert.equal(guest.page.url(), `${server.address}/class`);
  for (const [path, session] of [
    ["/class/", "class"],
    ["/Class", "class"],
    ["/index.html", "main"],
  ]) {
    await guest.visit(server.address + path);
    await guest.isIn(session);
  }
  await guest.visit(`${server.address}/My Class`);
  await guest.sees("#reason", "There is no session “my class”.");
  await guest.visit(`${server.address}/later`);
  await guest.sees("#sessions", "class"); // The list moves the button when it arrives.
  await server.ctl("session", "create", "later", "--paused");
  await guest.press("button", "Try again");
  await guest.isIn("later");
});

test("no part of a session shows while the page waits for its first frame", async (t) => {
  const server = await Server.startEmpty(t);
  const guest = await open(t, server.address, { prepare: () => (window.requestAnimationFrame = () => 0) });
  assert.equal(await guest.property("#session", "hidden"), true);
});

test("on a phone, a guest types a code, leaves, switches, and keeps the best role", async (t) => {
  const server = await withClass(t, "--require-token");
  const invite = await server.ctl("invite", "--short");
  const roles = async (session) => (await server.ctl("--session", session, "members")).map((each) => each.role).join();
  const guest = await open(t, server.address, { touch: true, size: [360, 640] });
  await guest.sees("#reason", "type the code");
  await guest.type("#joining-name", "Ada");
  await guest.type("#code", "AAAA-AAAA\n");
  await guest.sees("#reason", "That code is wrong or has expired.");
  await guest.type("#code", invite.token.toLowerCase().replace("-", " "));
  await guest.press("button", "Join");
  await guest.isIn("main");
  assert.deepEqual((await server.ctl("status")).member_names, ["Ada"]);

  await server.ctl("token", "revoke", invite.id);
  await guest.visit(invite.web_link);
  await guest.isIn("main");

  await guest.visit(await server.invite("--role", "watch"));
  await guest.sees("#notices", "only for watching");
  await guest.visit(server.address);
  await guest.isIn("main");
  await guest.until(async () => (await roles("main")) === "play");

  assert.equal(
    (await server.ctl("--url", await server.invite(), "status")).session,
    "main",
    "boidsctl takes such a link too",
  );

  // A link for another session, and then a bare code for the first.
  await guest.press("#leave");
  await guest.sees("#reason", "You have left “main”.");
  await guest.until(async () => (await roles("main")) === "");
  await guest.type("#code", `${(await server.ctl("--session", "class", "invite")).link}\n`);
  await guest.isIn("class");
  await guest.press("#leave");
  await guest.type("#code", `${(await server.ctl("invite", "--short", "--role", "admin")).token}\n`);
  await guest.isIn("main");
  await guest.find("#resume");
  await guest.press("#leave");
  await guest.press("#sessions a[href$=class]");
  await guest.isIn("class");

  await server.ctl("--session", "class", "kick", "Ada");
  await guest.sees("#reason", "kicked you out of class");
  await guest.press("#sessions a[href$=main]");
  await guest.isIn("main");
  await guest.press("#leave");
  await guest.press("button", "Forget my invites");
  await guest.press("button", "Sure?");
  await guest.sees("#reason", "type the code");
  assert.equal(await guest.text("#sessions"), "");
});

test("a second invite makes no second player, so a watcher stays one and a kick holds", async (t) => {
  const server = await Server.startEmpty(t, "--require-token");
  const invites = [await server.ctl("invite", "--short"), await server.ctl("invite", "--short")];
  const guest = await open(t, `${server.address}/${invites[0].token}`, { touch: true, size: [360, 640] });
  await guest.has("#code", "value", invites[0].token);
  await guest.press("button", "Join");
  await guest.press("button", "Give your name");
  await guest.page.keyboard.type("Mia\n");
  await guest.until(async () => (await server.ctl("status")).member_names.join() === "Mia");
  await server.ctl("watcher", "add", "Mia");
  await guest.visit(invites[1].web_link);
  await guest.sees("#notices", "made you a watcher");
  for (const { id } of invites) await server.ctl("token", "revoke", id);
  await guest.visit(invites[1].web_link);
  await guest.isIn("main");
  await server.ctl("kick", "Mia");
  await guest.sees("#reason", "kicked you");
  await guest.visit(server.address);
  await guest.sees("#reason", "type the code");
});

test("a rename is one event, the click that ends it counts, and what looks like HTML stays text", async (t) => {
  const server = await Server.startEmpty(t);
  const html = "<img src=x onerror=alert(1)><b>&amp;";
  const witness = await Client.join(t, server, { name: `<i>${html}` });
  const guest = await open(t, server.address);
  await guest.isIn("main");
  await guest.openTab("people");
  const before = await guest.property("#name", "value");
  await guest.type("#name", html);
  await guest.tap(await guest.pixelOf(300, 300));
  await guest.sees("#counts", "8 boids");
  await guest.until(() => witness.events.length === 4);
  assert.deepEqual(
    witness.events.slice(1, 3).map(({ by, summary }) => `${by.name} ${summary}`),
    [`${before} joined`, `${html} is the new name of ${before}`],
  );
  await guest.press("#undo");
  await guest.sees("#counts", "0 boids");

  await witness.ask({ addBookmark: { name: html } });
  await witness.ask({ set: { settings: [{ key: "formula.push", value: { text: `velocity # ${html}` } }] } });
  await witness.ask({ present: { summons: true, outlook: {} } });
  for (const place of ["#members", "#lately", "#feed", "#notices"]) await guest.sees(place, `<i>${html}`);
  await guest.openTab("world");
  await guest.sees("#bookmarks", html);
  await guest.openTab("formulas");
  await guest.has("#formula", "value", `velocity # ${html}`);
  await guest.type("#formula", `1 ${html}`);
  await guest.press("button", "Apply");
  await guest.sees("#formula-mistake", html);
  assert.equal(await guest.page.$("main img, main i, main b"), null);
});
