// Calls a function for each frame of the screen while anything happens, and seldom otherwise, to spare a battery.

const restingMs = 200;
/** After a wake, frames go on for this long even if they draw nothing. */
const graceMs = 150;
const inputs = ["pointerdown", "pointermove", "pointerup", "wheel", "keydown", "click", "input", "change", "resize"];

export class FrameLoop {
  #isScheduled = false;
  #busyUntil = 0;

  /** `frame` says whether it drew anything. */
  constructor(private readonly frame: (now: number) => boolean) {
    for (const type of inputs) addEventListener(type, () => this.wake(), { capture: true, passive: true });
    setInterval(() => this.#schedule(), restingMs);
  }

  wake(): void {
    this.#busyUntil = performance.now() + graceMs;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => {
      const now = performance.now();
      this.#isScheduled = false;
      if (this.frame(now)) this.wake();
      else if (now < this.#busyUntil) this.#schedule();
    });
  }
}
