// A round's sounds, made of plain tones.
import type { Phase, Play } from "./play";

/** Hertz, and the seconds at which it starts and that it lasts. */
type Tone = [number, number, number];

const tunes = {
  count: [[523, 0, 0.18]],
  start: [
    [1047, 0, 0.55],
    [784, 0, 0.55],
  ],
  score: [[1568, 0, 0.05]],
  hurry: [[880, 0, 0.12]],
  fanfare: [
    [523, 0, 0.2],
    [659, 0.15, 0.2],
    [784, 0.3, 0.2],
    [1047, 0.45, 1.1],
    [659, 0.45, 1.1],
  ],
} satisfies Record<string, Tone[]>;

const hurrySeconds = 5;
const scoreIntervalMs = 200;

export class Sound {
  #context: AudioContext | null = null;
  #last: { phase: Phase; seconds: number | null } = { phase: "none", seconds: null };
  #scoredAt = 0;

  /** A browser lets sound start only within a gesture, unless it is set up as a kiosk. */
  wake(): void {
    this.#context ??= new AudioContext();
    if (this.#context.state !== "running") void this.#context.resume();
  }

  /** A player hears its own gains, and a spectator everyone's. */
  update({ phase, secondsLeft: seconds, gains, player }: Play, isOn: boolean): void {
    const last = this.#last;
    this.#last = { phase, seconds };
    if (!isOn) return;
    const gainedAt = Math.max(...[...gains].map(([id, { time }]) => (!player || id === player.id ? time : 0)));
    const isNewSecond = seconds !== last.seconds && Boolean(seconds);
    if (phase === "countdown" && isNewSecond) this.#play(tunes.count, 0.25);
    else if (phase === "playing" && last.phase === "countdown") this.#play(tunes.start, 0.2);
    else if (phase === "results" && last.phase === "playing") this.#play(tunes.fanfare, 0.2);
    else if (phase === "playing" && isNewSecond && seconds! <= hurrySeconds) this.#play(tunes.hurry, 0.2);
    else if (phase === "playing" && gainedAt > this.#scoredAt + scoreIntervalMs) {
      this.#scoredAt = gainedAt;
      this.#play(tunes.score, 0.06);
    }
  }

  #play(tones: Tone[], volume: number): void {
    const context = this.#context;
    if (context?.state !== "running") return;
    for (const [frequency, delay, seconds] of tones) {
      const start = context.currentTime + delay;
      const [tone, envelope] = [new OscillatorNode(context, { type: "triangle", frequency }), new GainNode(context)];
      envelope.gain.setValueAtTime(0, start);
      envelope.gain.linearRampToValueAtTime(volume, start + 0.01);
      envelope.gain.exponentialRampToValueAtTime(volume / 100, start + seconds);
      tone.connect(envelope).connect(context.destination);
      tone.start(start);
      tone.stop(start + seconds);
    }
  }
}
