// A phone in a crowded game: how soon its creature answers its thumb, and its traffic.
import { Guest } from "../support/browser.js";
import { seesPhase, takeStick } from "../support/games.js";
import { phone } from "../support/playing.js";
import { Relay } from "../support/relay.js";
import { sleep } from "../support/server.js";

const turns = 40;
/** Degrees. The first is about the least turn that a phone's snapshots can tell. */
const angles = [3, 10];

export const quantile = (numbers, part) => [...numbers].sort((a, b) => a - b)[Math.floor(part * (numbers.length - 1))];

/**
 * Runs in the page. The page turns its pen once for each creature, and last for its own. What a frame has drawn is on
 * the screen by the start of the next.
 */
function watchCreature() {
  const { rotate } = CanvasRenderingContext2D.prototype;
  let [drawn, shown] = [0, 0];
  CanvasRenderingContext2D.prototype.rotate = function (angle) {
    if (drawn === shown) setTimeout(() => (shown = drawn));
    rotate.call(this, (drawn = angle));
  };
  const timeTurn = (degrees, before, start) =>
    new Promise(function look(done) {
      if (Math.cos(shown - before) < Math.cos((degrees * Math.PI) / 180)) done(performance.now() - start);
      else requestAnimationFrame(() => look(done));
    });
  // Chromium holds an emulated touch until it has drawn a frame, and a real one not. So time counts from its arrival.
  window.timeTurns = (angles) => {
    window.turned = new Promise((done) => {
      const begin = ({ timeStamp }) => {
        const start = performance.now();
        done(Promise.all([...angles.map((degrees) => timeTurn(degrees, shown, start)), start - timeStamp]));
      };
      addEventListener("pointerrawupdate", begin, { once: true, capture: true });
    });
  };
}

/** It flies round a square, with a corner at each touch. `atCorner` makes that touch by the function that it gets. */
async function circle(guest, corners, atCorner) {
  const stick = await takeStick(guest);
  for (let i = 0; i < corners; i++) {
    const steer = () => stick.steer(Math.cos((i * Math.PI) / 2), Math.sin((i * Math.PI) / 2));
    await (i < 4 ? steer() : atCorner(steer));
    await sleep(400 + 50 * Math.random());
  }
  await stick.lift();
}

export async function measureGame(t, server, browser) {
  const settings = ["count=5000", "population.limit=5000", "game.bots=200", "game.seconds=600"];
  await server.ctl("reset", "hawks", ...settings.flatMap((each) => ["--set", each]));
  const relay = await Relay.start(t, server.port);
  const guest = await Guest.open(browser, relay.address, { ...phone, prepare: watchCreature });
  await guest.press("#foot button", "Start");
  await seesPhase(guest, "playing");
  const [delays, start] = [[], { bytes: relay.bytes, time: performance.now() }];
  await circle(guest, 4 + turns, async (steer) => {
    await guest.page.evaluate((all) => window.timeTurns(all), angles);
    await steer();
    delays.push(await guest.page.evaluate(() => window.turned));
  });
  const kilobits = (8 * (relay.bytes - start.bytes)) / (performance.now() - start.time);
  await guest.page.close();
  const spans = angles.map((degrees) => `from a touch to its creature turning by ${degrees}°`);
  [...spans, "before that, held by the emulation of touch"].forEach((span, i) => {
    const times = delays.map((each) => each[i]);
    const [median, high] = [0.5, 0.95].map((part) => quantile(times, part).toFixed(0));
    console.log(`${span}: median ${median} ms, 95th percentile ${high} ms`);
  });
  console.log(`a phone's traffic, among 200 players and 5,000 boids: ${kilobits.toFixed(0)} kbit/s`);
}
