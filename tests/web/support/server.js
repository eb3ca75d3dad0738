// The real boids-server on a free port of loopback, and the real boidsctl. BOIDS_BIN_DIR says where they are.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export { sleep };
export const run = promisify(execFile);
export const program = (name) => `${process.env.BOIDS_BIN_DIR}/${name}`;

/** Returns the condition's first true value. The limit is far above any normal wait; it only ends a failure. */
export async function until(condition, describe = () => "") {
  for (const deadline = Date.now() + 60_000; ; await sleep(60)) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`It never came to ${condition}\n${await describe()}`);
  }
}

/** A function that runs boidsctl with --json, as `command` begins it. */
export function controller([file, ...first], env = process.env) {
  return async (...words) => {
    const { stdout } = await run(file, [...first, "--json", ...words.map(String)], { env, maxBuffer: 2 ** 26 });
    return JSON.parse(stdout);
  };
}

/** A folder that is removed when the test ends. */
export function scratch(t) {
  const folder = mkdtempSync(`${tmpdir()}/boids-web-`);
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export class Server {
  port = 0;
  #process;

  /** It is stopped when the test ends. Its world is `classic`, 600 units each way. */
  static async start(t, ...flags) {
    const server = new Server();
    t.after(() => server.stop("SIGKILL"));
    server.folder = scratch(t);
    // As in tests/support/server.hpp, "--require-token" stands for no flag.
    const own = flags.includes("--require-token")
      ? flags.filter((each) => each !== "--require-token")
      : [...flags, "--require-token=false"];
    server.flags = ["--data-dir", `${server.folder}/data`, "--threads", "1", "--scenario", "classic", ...own];
    server.env = { ...process.env, XDG_STATE_HOME: server.folder, XDG_RUNTIME_DIR: server.folder };
    await server.startAgain();
    return server;
  }

  /** With a paused world that has no boids, which costs a browser nothing to show. */
  static async startEmpty(t, ...flags) {
    const server = await Server.start(t, ...flags);
    await server.ctl("reset", "--paused", "--set", "count=0");
    return server;
  }

  get address() {
    return `http://127.0.0.1:${this.port}`;
  }

  get pid() {
    return this.#process.pid;
  }

  /** As the server's owner. */
  ctl = (...words) => controller([program("boidsctl"), "--url", `127.0.0.1:${this.port}`], this.env)(...words);

  /** A link for a browser. */
  async invite(...flags) {
    return (await this.ctl("invite", ...flags)).web_link;
  }

  async startAgain() {
    const flags = ["--listen", `127.0.0.1:${this.port}`, ...this.flags];
    this.#process = spawn(program("boids-server"), flags, { env: this.env, stdio: ["ignore", "pipe", "ignore"] });
    for await (const line of createInterface(this.#process.stdout)) return (this.port = Number(/:(\d+)/.exec(line)[1]));
    throw new Error(`The server did not start with ${flags.join(" ")}`);
  }

  async stop(signal) {
    if (this.#process?.kill(signal)) await once(this.#process, "exit");
  }
}
