// Opens an address for scripts/bench's section `features`. It answers each line of input with the processor seconds
// that the page's script has used, and the snapshots that it has had.
import { createInterface } from "node:readline";
import { Guest, launchChromium } from "../support/browser.js";

/** Runs in the page. */
function countSnapshots() {
  window.snapshots = 0;
  window.WebSocket = class extends WebSocket {
    constructor(...all) {
      super(...all);
      this.addEventListener("message", ({ data }) => (window.snapshots += data.startsWith('{"snapshot"') ? 1 : 0));
    }
  };
}

async function main() {
  const browser = await launchChromium();
  const { page } = await Guest.open(browser, process.argv[2], { webgl: true, prepare: countSnapshots });
  const tools = await page.createCDPSession();
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const lines = createInterface({ input: process.stdin });
  lines.on("close", () => browser.close());
  lines.on("line", async () => {
    const snapshots = await page.evaluate(() => window.snapshots);
    const { metrics } = await tools.send("Performance.getMetrics");
    console.log(JSON.stringify([metrics.find(({ name }) => name === "ScriptDuration").value, snapshots]));
  });
}

main();
