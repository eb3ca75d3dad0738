// A real browser, and a guest who uses the page in it by mouse or by touch.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after } from "node:test";
import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";
import { sleep, until } from "./server.js";

/** Whether scripts/test could not install this. See tests/support/needs.hpp. */
export const isMissing = (name) => (process.env.BOIDS_MISSING ?? "").split(" ").includes(name);

function onPath(...names) {
  if (names.some(isMissing)) {
    console.error(`this needs ${names[0]}`);
    process.exit(77); // Skipped.
  }
  const paths = names.flatMap((name) => process.env.PATH.split(":").map((folder) => `${folder}/${name}`));
  return paths.find(existsSync) ?? assert.fail(`${names[0]} is not installed`);
}

/**
 * WebGL is drawn in software, and nothing but this machine can be reached. The headless shell takes half the time of
 * the `whole` browser, but has no tabs that could be hidden.
 */
export function launchChromium({ whole = false } = {}) {
  const flags = [
    "disable-gpu",
    "enable-unsafe-swiftshader",
    "disable-quic",
    "no-proxy-server",
    "disable-component-update",
  ];
  flags.push("host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost");
  if (process.getuid?.() === 0) flags.push("no-sandbox");
  const args = flags.map((flag) => `--${flag}`);
  const executablePath = onPath(whole ? "chromium" : "chromium-headless-shell");
  return puppeteer.launch({ executablePath, headless: whole || "shell", args, pipe: true, acceptInsecureCerts: true });
}

/** Its pages have the size of its window, because Firefox 140 lacks a command that `Guest.resize` needs. */
export function launchFirefox() {
  const extraPrefsFirefox = { "network.proxy.type": 0, "network.dns.forceResolve": "127.0.0.1" };
  const executablePath = onPath("firefox-esr", "firefox");
  const window = { defaultViewport: null, args: ["--width=800", "--height=600"] };
  return puppeteer.launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox,
    acceptInsecureCerts: true,
    ...window,
  });
}

/** One Chromium for a file's tests. The result opens an address in it, as a guest with nothing stored. */
export function shareChromium(kind) {
  const browser = launchChromium(kind);
  after(async () => (await browser).close());
  return async (t, address, options) => {
    const context = await (await browser).createBrowserContext();
    const guest = await Guest.open(context, address, options);
    t.after(async () => {
      await context.close();
      assert.deepEqual(guest.errors, []);
    });
    return guest;
  };
}

export class Guest {
  /** What the page has thrown or logged as an error, apart from the browser's own reports of the network. */
  errors = [];
  #pressed = { at: [0, 0], time: 0 };

  /** `prepare` runs in each document before the page does. Only a test of the picture needs `webgl`, which is slow. */
  static async open(context, address, { touch = false, size = [1000, 640], webgl = false, prepare } = {}) {
    const guest = Object.assign(new Guest(), { page: await context.newPage(), touch });
    const { page, errors } = guest;
    page.on("pageerror", (error) => errors.push(String(error.stack ?? error)));
    page.on("console", (message) => {
      if (
        ["error", "warn"].includes(message.type()) &&
        !/WebSocket|Failed to load|GPU stall|CONTEXT_LOST/.test(message.text())
      )
        errors.push(message.text());
    });
    if (size) await guest.resize(...size);
    if (!webgl) await page.evaluateOnNewDocument(withoutWebGl);
    if (prepare) await page.evaluateOnNewDocument(prepare);
    await page.goto(address);
    return guest;
  }

  resize(width, height) {
    return this.page.setViewport({ width, height, ...(this.touch && { hasTouch: true, isMobile: true }) });
  }

  /** Loads the page anew, even if only the part after the # differs. */
  async visit(address) {
    await this.page.goto("about:blank");
    await this.page.goto(address);
  }

  /** What is to be seen of it. */
  text(selector) {
    return this.page.evaluate((wanted) => {
      const element = document.querySelector(wanted);
      return element?.checkVisibility() ? element.innerText : "";
    }, selector);
  }

  until(condition) {
    return until(condition, async () => `${this.errors.join("\n")}\nThe page says: ${await this.text("body")}`);
  }

  async sees(selector, text) {
    const describe = async () =>
      `Wanted "${text}". ${this.errors.join("\n")}\nThe page says: ${await this.text("body")}`;
    await until(async () => (await this.text(selector)).includes(text), describe);
  }

  async isIn(session) {
    await this.sees("#title", `${session} ·`);
    await this.sees("#counts", "boid");
    await this.frames();
  }

  /** Waits until the page has drawn what it knows. */
  frames() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  property(selector, name) {
    return this.page.$eval(selector, (element, key) => element[key], name);
  }

  has(selector, property, value) {
    return this.until(async () => (await this.page.$(selector)) && (await this.property(selector, property)) === value);
  }

  /** The first that is to be seen, is not disabled, and has the text if one is given. */
  async find(selector, text) {
    const first = (wanted, label) =>
      [...document.querySelectorAll(wanted)].find(
        (each) => each.checkVisibility() && !each.matches(":disabled") && (!label || each.innerText.trim() === label),
      );
    // In Firefox 140, the page's content security policy stops puppeteer's own waitForFunction.
    const handle = await this.until(async () =>
      (await this.page.evaluateHandle(first, selector, text ?? "")).asElement(),
    );
    await handle.evaluate((element) => element.scrollIntoView({ block: "center" }));
    return handle;
  }

  /** The page may replace what was found before it is measured. Then it is sought again. */
  async middleOf(selector, text) {
    const { x, y, width, height } = await this.until(async () => (await this.find(selector, text)).boundingBox());
    return [x + width / 2, y + height / 2];
  }

  /** Never as the second half of a double tap. */
  async press(selector, text) {
    const { at, time } = this.#pressed;
    let place = await this.middleOf(selector, text);
    if (Math.hypot(place[0] - at[0], place[1] - at[1]) < 24 && Date.now() < time + 550) {
      await sleep(time + 550 - Date.now());
      place = await this.middleOf(selector, text);
    }
    await this.tap(place);
    this.#pressed = { at: place, time: Date.now() };
  }

  /** By touch. The taps bear times a fifth of a second apart, however busy the machine is. */
  async doubleTap(selector, text) {
    await sleep(550);
    const place = await this.middleOf(selector, text);
    const input = await this.page.createCDPSession();
    const start = Date.now() / 1000;
    for (const timestamp of [start, start + 0.2]) {
      await input.send("Input.dispatchTouchEvent", {
        type: "touchStart",
        touchPoints: [{ x: place[0], y: place[1] }],
        timestamp,
      });
      await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
      await sleep(200);
    }
    this.#pressed = { at: place, time: Date.now() };
  }

  async type(selector, text) {
    await (await this.find(selector)).evaluate((box) => (box.focus(), box.select()));
    await this.page.keyboard.type(text);
  }

  async choose(selector, value) {
    await this.until(() => this.page.$(`${selector} option[value="${value}"]`));
    await (await this.find(selector)).select(value);
  }

  async openTab(name) {
    await this.find("#panel");
    if (!(await this.text("aside"))) await this.press("#panel");
    await this.press(`#${name}-tab`);
    await this.find(`#${name}-page`);
  }

  /** The pixel that shows a point of a flat, square world which fits the stage. */
  async pixelOf(x, y, side = 600) {
    const box = await (await this.page.$("#stage")).boundingBox();
    const scale = Math.min(box.width, box.height) / side;
    return [box.x + box.width / 2 + (x - side / 2) * scale, box.y + box.height / 2 + (y - side / 2) * scale];
  }

  async tap([x, y]) {
    await (this.touch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    await this.frames();
  }

  /** Puts a finger or the button down. The result can move() and end(). */
  async hold([x, y]) {
    if (this.touch) return this.page.touchscreen.touchStart(x, y);
    const { mouse } = this.page;
    await mouse.move(x, y);
    await mouse.down();
    return { move: (toX, toY) => mouse.move(toX, toY), end: () => mouse.up() };
  }

  async glide(pointer, from, to, steps = 5) {
    for (let i = 1; i <= steps; i++)
      await pointer.move(...from.map((start, axis) => start + ((to[axis] - start) * i) / steps));
  }

  async drag(...corners) {
    const pointer = await this.hold(corners[0]);
    for (let i = 1; i < corners.length; i++) await this.glide(pointer, corners[i - 1], corners[i]);
    await pointer.end();
    await this.frames();
  }

  /** The pixels of the stage whose colour meets a condition on r, g and b: their count, and their mean place on the page. */
  async pixels(condition) {
    const box = await (await this.page.$("#stage")).boundingBox();
    const style = await this.page.addStyleTag({ content: "#notices, #toasts, #thing { visibility: hidden }" });
    const { data, width } = PNG.sync.read(Buffer.from(await this.page.screenshot()));
    await style.evaluate((element) => element.remove());
    const found = { count: 0, x: 0, y: 0 };
    for (let y = Math.ceil(box.y) + 2; y < box.y + box.height - 2; y++) {
      for (let x = Math.ceil(box.x) + 2; x < box.x + box.width - 2; x++) {
        const at = 4 * (y * width + x);
        if (condition(data[at], data[at + 1], data[at + 2]))
          Object.assign(found, { count: found.count + 1, x: found.x + x, y: found.y + y });
      }
    }
    return { count: found.count, at: [found.x / found.count + 0.5, found.y / found.count + 0.5] };
  }

  /** Waits for such pixels, round a place if one is given. */
  shows(condition, near, reach = 12) {
    return this.until(async () => {
      const found = await this.pixels(condition);
      return found.count > 0 && (!near || Math.hypot(found.at[0] - near[0], found.at[1] - near[1]) < reach) && found;
    });
  }
}

function withoutWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
  };
}

export const isMagenta = (r, g, b) => r > 150 && g < 70 && b > 150;
export const isRed = (r, g, b) => r > 240 && g < 80 && b < 90;
