// Prints the web page's figures in docs/performance.md. boids-bench runs it as its section `web`.
// With the argument `game`, it measures only a phone in a game.
import { readFileSync } from "node:fs";
import { Guest, launchChromium } from "../support/browser.js";
import { Client } from "../support/client.js";
import { run, Server, sleep, until } from "../support/server.js";
import { measureGame, quantile } from "./game.js";

/** The snapshots are recorded first, so that the server is idle while the browser is timed. */
async function measureFrames(t, server, browser, name, reset) {
  await server.ctl("reset", ...reset, "--paused");
  await server.ctl("step", 200);
  await server.ctl("resume");
  const texts = [];
  const view = { pixelsPerUnit: 0.25, budget: 524_288 };
  const client = await Client.join(t, server, { view }, (snapshot, text) => texts.push(text));
  await until(() => texts.length > 80);
  client.socket.terminate();
  await server.ctl("pause");
  const page = await browser.newPage();
  await page.evaluate(readFileSync(`${__dirname}/in_browser.js`, "utf8"));
  // One at a time, since Chromium closes a connection that sends over 100 MB at once.
  for (const text of texts.slice(0, 81)) await page.evaluate((each) => void (window.texts ??= []).push(each), text);
  const [first, ...later] = await page.evaluate((welcome) => window.timeFrames(welcome, window.texts), client.welcome);
  await page.close();
  const [median, high] = [0.5, 0.95].map((part) => quantile(later, part));
  const kilobytes =
    quantile(
      texts.map((text) => text.length),
      0.5,
    ) / 1000;
  console.log(
    `${name}: median ${median.toFixed(1)} ms, 95th percentile ${high.toFixed(1)} ms, first keyframe ${first.toFixed(0)} ms;`,
    `${(median / 50).toFixed(2)} of the time between snapshots, which have ${kilobytes.toFixed(0)} KB`,
  );
}

/** Runs in the page. It notes when a snapshot comes, and when the first frame after that has been drawn. */
function watchSnapshots() {
  window.seen = { hidden: 0 };
  document.addEventListener(
    "visibilitychange",
    () => (window.seen = { hidden: window.seen.hidden, changedAt: performance.now() }),
  );
  window.WebSocket = class extends WebSocket {
    constructor(...all) {
      super(...all);
      this.addEventListener("message", ({ data }) => {
        const { seen } = window;
        if (!data.startsWith('{"snapshot"')) return;
        // Those of the first moments were already on their way.
        if (document.hidden) return void (seen.hidden += performance.now() > seen.changedAt + 500 ? 1 : 0);
        requestAnimationFrame(() =>
          requestAnimationFrame(() => (seen.shownAfter ??= performance.now() - seen.changedAt)),
        );
      });
    }
  };
}

async function measureHiding(server, browser) {
  await server.ctl("reset", "murmuration");
  const guest = await Guest.open(browser, server.address, { webgl: true, size: [1440, 900], prepare: watchSnapshots });
  await guest.isIn("main");
  const other = await browser.newPage();
  const waits = [];
  for (let i = 0; i < 5; i++) {
    await other.bringToFront();
    await sleep(6000);
    await guest.page.bringToFront();
    waits.push(await guest.until(() => guest.page.evaluate(() => !document.hidden && window.seen.shownAfter)));
  }
  const hidden = await guest.page.evaluate(() => window.seen.hidden);
  console.log(
    `hidden 5 times for 6 s: ${hidden} snapshots; back in ${quantile(waits, 0.5).toFixed(0)} ms, at worst ${Math.max(...waits).toFixed(0)} ms`,
  );
}

async function main() {
  const cleanups = [];
  const t = { after: (cleanup) => cleanups.push(cleanup) };
  const browser = await launchChromium({ whole: true });
  try {
    console.log(`web page, in ${await browser.version()}`);
    const server = await Server.start(t);
    await measureGame(t, server, browser);
    if (process.argv[2] === "game") return;
    const size = async (...flags) =>
      (
        await run("curl", [
          "-s",
          "--noproxy",
          "*",
          "-o",
          "/dev/null",
          "-w",
          "%{size_download}",
          ...flags,
          server.address,
        ])
      ).stdout;
    console.log(`size: ${await size("--compressed")} bytes as sent, ${await size()} unpacked`);
    await measureFrames(t, server, browser, "100,000 boids, flat", ["bench"]);
    await measureFrames(t, server, browser, "100,000 in depth", ["bench", "--set", "world.depth=1000"]);
    const deep = ["world.depth=1000", "lifetime.ticks=600", "lifetime.spread=90", "lifetime.replace=true"];
    await measureFrames(t, server, browser, "100,000 in depth, with births and deaths", [
      "bench",
      ...deep.flatMap((each) => ["--set", each]),
    ]);
    const large = ["count=500000", "world.width=22360", "world.height=22360"].flatMap((each) => ["--set", each]);
    await measureFrames(t, server, browser, "500,000 boids, flat", ["bench", ...large]);
    await measureFrames(t, server, browser, "500,000 in depth", ["bench", ...large, "--set", "world.depth=1000"]);
    await measureHiding(server, browser);
  } finally {
    await browser.close();
    for (const cleanup of cleanups) await cleanup();
  }
}

main();
