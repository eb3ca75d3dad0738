// Games: a host with a mouse, a player on a phone, and one in the viewer.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { shareChromium } from "../support/browser.js";
import { Client } from "../support/client.js";
import { placeOn, scoresIn, scoresOnPhone, seesPhase, shownScores, showsResults, takeStick } from "../support/games.js";
import { phone } from "../support/playing.js";
import { Server } from "../support/server.js";
import { canRunViewer, Viewer } from "../support/viewer.js";

const open = shareChromium();
const laptop = { size: [800, 520] };
const ticksPerSecond = 60;

/** Runs in the page. */
function countTones() {
  window.tones = 0;
  OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => window.tones++;
}

/** The host picks the game in the gallery, and the phone joins by the code in the lobby. */
async function room(t, game) {
  const server = await Server.startEmpty(t, "--require-token");
  const { token } = await server.ctl("token", "create", "--role", "admin");
  const witness = await Client.join(t, server, {
    token,
    spectates: true,
    encoding: "ENCODING_PLAIN",
    view: { budget: 1 },
  });
  const host = await open(t, await server.invite("--role", "admin"), { ...laptop, prepare: countTones });
  await host.openTab("world");
  await host.press("button", "Scenarios…");
  await host.sees("#gallery", "Games");
  await host.press(`[data-scenario=${game}]`);
  await host.sees("#lobby-code", "-");
  const player = await open(t, `${server.address}/#${await host.text("#lobby-code")}`, phone);
  await player.type("#player-name", "<b>Ada</b>\n");
  await host.sees("#joined", "<b>Ada</b>");
  const report = async () => (await witness.ask({ getGame: {} })).game;
  const ada = async () => (await report()).players.find(({ name }) => name === "<b>Ada</b>");
  return { server, witness, host, player, report, ada };
}

/** The host presses Start. The round is then held just after its countdown, so that a slow machine misses none of it. */
async function startRound({ server, host, player, report }) {
  await host.press("#foot button", "Start");
  await host.until(async () => (await report()).game.phase !== "PHASE_LOBBY");
  await server.ctl("step", 3 * ticksPerSecond);
  await seesPhase(player, "playing");
}

/** The velocity of a player's creature, as the server has it. */
function velocityOf({ snapshot: { plainCreatures } }, { id }) {
  const row = plainCreatures?.id.indexOf(id);
  return { x: plainCreatures?.vx[row], y: plainCreatures?.vy[row] };
}

test("two browsers and a viewer play a round of each game, and all show the server's scores", async (t) => {
  if (!canRunViewer()) return t.skip("this needs boids-viewer and Xvfb");
  const all = await room(t, "hawks");
  const { server, witness, host, player, report, ada } = all;
  const viewer = await Viewer.start(t, (await server.ctl("invite")).link, "Vera");
  await host.sees("#joined", "Vera");
  for (const game of ["hawks", "sheepdogs", "pipers", "defend"]) {
    await server.ctl("reset", game, "--set", "game.bots=5", "--set", "game.seconds=15");
    await startRound(all);
    await player.sees("#goal", (await report()).game.goal);
    const people = (await report()).players.filter(({ member }) => member);
    assert.equal(people.length, 3);
    const [own, hosts] = [await ada(), people.find(({ name }) => name.startsWith("guest"))];
    if (game === "defend") {
      await player.drag(placeOn(player, 0.3, 0.4), placeOn(player, 0.7, 0.4));
      await player.sees("#pieces-placed", "1 of 3 placed");
      await host.press("[data-piece=light]");
      await host.tap(placeOn(host, 0.5, 0.6));
      await host.sees("#pieces-placed", "1 of 3 placed");
    } else {
      const stick = await takeStick(player);
      await player.find("#stick");
      await stick.steer(1, 0);
      await (game === "pipers" ? host.page.mouse.move(...placeOn(host, 0.5, 0.01)) : host.page.keyboard.down("w"));
      await server.ctl("resume");
      await player.until(() => velocityOf(witness, own).x > 1 && velocityOf(witness, hosts).y < -1);
      await stick.lift();
      await host.page.keyboard.up("w");
    }
    await server.ctl("step", 15 * ticksPerSecond);
    const final = await report();
    const { results } = final.game;
    assert.ok(results.winners.length, `someone scores in ${game}`);
    await showsResults(host, results.headline, scoresIn(final));
    await showsResults(player, results.headline, scoresOnPhone(scoresIn(final), own));
    const sides = results.teams.length ? results.teams : results.players;
    assert.deepEqual(
      new Map(await viewer.resultsUnder(results.headline)),
      new Map(sides.map(({ name, score }) => [name, score])),
    );
  }
});

test("the host renames and removes a player and saves the results, and a display shows the round", async (t) => {
  const all = await room(t, "hawks");
  const { server, host, player, report, ada } = all;
  const { token } = await server.ctl("token", "create", "--role", "watch");
  const display = await open(t, `${server.address}/main?embed#${token}`, laptop);
  await display.sees("#joined", "<b>Ada</b>");
  assert.equal(await display.text("#lobby-code"), "");
  assert.equal(await player.text("#tools"), "");

  await host.press("#foot button", "Just watch");
  await host.page.reload();
  await host.find("#foot button", "Play");
  await display.sees("#lobby", "1 player and");
  const { id } = await ada();
  await startRound(all);
  await host.sees("#late-code", "-");
  assert.equal(await display.text("#late-code"), "");
  await server.ctl("step", 7 * ticksPerSecond);
  await player.page.reload();
  await player.find(`#own-score[data-player="${id}"]`);
  const live = scoresIn(await report()).map(String);
  for (const guest of [player, display]) {
    await guest.until(async () => {
      const shown = await shownScores(guest);
      return shown.length > 1 && shown.every((each) => live.includes(String(each)));
    });
  }

  await host.press("#corner button", "Stop");
  await host.until(() => host.page.evaluate(() => window.tones > 0));
  await host.press("#foot button", "Players");
  await player.page.goto("about:blank");
  await host.sees(`#players [data-row="${id}"]`, "away");
  await host.type(`#players [data-row="${id}"] input`, "Grace\n");
  await host.until(async () => (await report()).players.some(({ name }) => name === "Grace"));
  await player.page.goto(server.address);
  await display.sees("#ranking", "Grace");
  assert.doesNotMatch(await display.text("#podium"), /^0$/m);
  await player.press("#corner button");
  await player.has("#menu-name", "value", "Grace");
  await player.type("#menu-name", "Max\n");
  await player.sees("#feed", "The host has chosen your name.");
  await player.has("#menu-name", "value", "Grace");
  await host.find("#trends canvas");
  const saving = await host.page.createCDPSession();
  await saving.send("Page.setDownloadBehavior", { behavior: "allow", downloadPath: server.folder });
  await host.press("#game-menu button", "Save results");
  const file = `${server.folder}/hawks-round-1.csv`;
  await host.until(() => existsSync(file));
  assert.equal(readFileSync(file, "utf8"), (await report()).csv);
  await host.press("#foot button", "Players");
  await host.press(`#players [data-row="${id}"] button`, "Remove");
  await host.press("#players button", "Sure?");
  await player.sees("#notices", "made you a watcher");
  await host.press("#game-menu button", "Tools");
  await host.openTab("rules");
  await host.find("#rules-page details[open]:first-child summary", "Game");
  await host.press("#round");
  await host.find("#podium");
});
