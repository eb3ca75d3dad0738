// The real boids-viewer on a screen of its own. It lists what it has drawn in the file BOIDS_CONTROLS.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { isMissing } from "./browser.js";
import { program, scratch, until } from "./server.js";

export const canRunViewer = () => existsSync(program("boids-viewer")) && !isMissing("Xvfb");

export class Viewer {
  #path;

  /** It is stopped when the test ends. */
  static async start(t, link, name) {
    const viewer = new Viewer();
    const children = [];
    t.after(async () => {
      for (const child of children.reverse()) if (child.kill()) await once(child, "exit");
    });
    const folder = scratch(t);
    viewer.#path = `${folder}/controls.json`;
    const screen = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24"];
    children.push(spawn("Xvfb", screen, { stdio: ["ignore", "pipe", "ignore"] }));
    const [display] = await once(createInterface(children[0].stdout), "line");
    const own = { DISPLAY: `:${display}`, BOIDS_CONTROLS: viewer.#path, ALSOFT_DRIVERS: "null" };
    const env = { ...process.env, ...own, XDG_STATE_HOME: folder, XDG_CONFIG_HOME: folder };
    const flags = ["--name", name, "--window", "640x480+0+0", "--prefer", "trails=0"];
    children.push(spawn(program("boids-viewer"), [link, ...flags], { env, stdio: "ignore" }));
    return viewer;
  }

  /** Waits until it shows this headline. Then it gives each score beside it, as a name and a number. */
  async resultsUnder(headline) {
    const controls = await until(
      () => this.#controls().some(({ kind, name }) => kind === "headline" && name === headline) && this.#last,
      () => `Wanted "${headline}". The viewer shows ${this.#last.map(({ name }) => name).join(", ")}`,
    );
    return controls.flatMap(({ kind, name }, i) =>
      kind === "contender" ? [[name, parseInt(controls[i + 1].name.replaceAll(",", ""))]] : [],
    );
  }

  #last = [];

  /** The file may be missing, or half written. */
  #controls() {
    try {
      return (this.#last = JSON.parse(readFileSync(this.#path, "utf8")).controls);
    } catch {
      return this.#last;
    }
  }
}
