// The requests that await their replies. Times are milliseconds, by the page's clock.
import type { Reply } from "boids/v1/requests";
import { type Answer, type Ask, unavailable } from "./messages";

/** After this long, an edit would surprise its author. It is not sent again, and the server refuses it. */
export const lifetime = 10_000;
const maxPending = 128;
const repeatInterval = 2000;
/** The server would not know these again, and would do them twice. */
const hosting: (keyof Ask)[] = ["kick", "createToken", "revokeToken"];

interface Pending {
  request: Ask;
  askedAt: number;
  resolve(answer: Answer): void;
  wasSent: boolean;
  /** Only for a command that has taken effect, but is not stored. */
  repeatAt?: number;
}

export class Outbox {
  #pending = new Map<string, Pending>();
  #isOnline = false;
  /** The server's clock minus ours, or a little less. */
  #clockOffset = -Infinity;

  constructor(
    private readonly send: (request: Ask) => void,
    private lastId = 0,
  ) {}

  get hasUnstored(): boolean {
    return [...this.#pending.values()].some((each) => each.repeatAt !== undefined);
  }

  /** Without a connection it waits for one. */
  ask(request: Ask, now: number): Promise<Answer> {
    if (this.#pending.size >= maxPending)
      return Promise.resolve(unavailable("the server has not answered your last changes yet; wait a moment"));
    return new Promise((resolve) => {
      const pending = { request: { ...request, id: String(++this.lastId) }, askedAt: now, resolve, wasSent: false };
      this.#pending.set(pending.request.id, pending);
      if (this.#isOnline) this.#transmit(pending);
    });
  }

  noteServerTime(microseconds: string, now: number): void {
    this.#clockOffset = Math.max(this.#clockOffset, Number(microseconds) / 1000 - now);
  }

  replied(reply: Reply, now: number): void {
    const pending = this.#pending.get(reply.id);
    if (!pending) return;
    if (reply.error?.code === "CODE_NOT_STORED") {
      pending.repeatAt = now + repeatInterval;
      pending.resolve({});
    } else {
      this.#settle(pending, reply);
    }
  }

  welcomed(now: number, serverTime = "0"): void {
    this.disconnected();
    this.tick(now);
    this.#isOnline = true;
    this.#clockOffset = -Infinity; // It may be another machine's.
    if (Number(serverTime)) this.noteServerTime(serverTime, now);
    for (const pending of this.#pending.values()) this.#transmit(pending);
  }

  disconnected(): void {
    this.#isOnline = false;
    for (const pending of this.#pending.values()) {
      if (pending.wasSent && hosting.some((kind) => kind in pending.request)) this.#giveUp(pending);
    }
  }

  tick(now: number): void {
    for (const pending of this.#pending.values()) {
      if (pending.repeatAt === undefined) {
        if (!this.#isOnline && now > pending.askedAt + lifetime) this.#giveUp(pending);
      } else if (this.#isOnline && now >= pending.repeatAt) {
        this.#transmit(pending);
      }
    }
  }

  /** On leaving a session, so that nothing is carried into the next. */
  clear(): void {
    this.#isOnline = false;
    for (const pending of this.#pending.values()) this.#settle(pending, unavailable("you have left that session"));
  }

  #transmit(pending: Pending): void {
    const deadline = pending.askedAt + lifetime + this.#clockOffset;
    const hasDeadline = pending.repeatAt === undefined && deadline > 0;
    if (pending.repeatAt !== undefined) pending.repeatAt = Infinity; // Until it is answered again.
    pending.wasSent = true;
    this.send({ ...pending.request, deadlineUs: hasDeadline ? String(Math.round(deadline * 1000)) : undefined });
  }

  #giveUp(pending: Pending): void {
    this.#settle(pending, unavailable("the connection broke, so your last change may not have been made"));
  }

  #settle(pending: Pending, answer: Answer): void {
    this.#pending.delete(pending.request.id!);
    pending.resolve(answer);
  }
}
