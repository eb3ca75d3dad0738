// The WebSocket: it follows redirects, notices silence, and dials again after a break.
import type { ClientMessage, Hello, ServerMessage } from "boids/v1/protocol";
import type { Refusal, Sent } from "./messages";

export const subprotocol = "boids.v1.json";

/** Silence is counted in ticks of a timer, not by the clock, so a page that was busy or asleep blames no network. */
export const tickMs = 500;
const ticksToProbe = 2;
const ticksToDoubt = 5;
const ticksToOpen = 10;
const leastPatience = 8;
const mostPatience = 32;
const maxRedirects = 4;

export interface LinkListener {
  hello(): Sent<Hello>;
  message(message: ServerMessage): void;
  /** Should send something that the server answers at once. */
  probe(): void;
  /** `isDoubtful` has changed. */
  doubt(): void;
  /** The socket has ended. The listener calls dial() or dialLater(), unless it gives up. */
  lost(refusal: Refusal | null): void;
}

export class Link {
  /** About how many it has sent and received. */
  bytes = 0;
  #socket: WebSocket | null = null;
  /** The one before a redial. It stays open until the welcome, so that the member never leaves. */
  #replaced: WebSocket | null = null;
  #isWelcomed = false;
  #refusal: Refusal | null = null;
  #server: string;
  /** Of a cluster. Like the others, they end with a slash. */
  #servers: string[] = [];
  #redirects = 0;
  #delay = 0;
  #waiting: number | undefined;
  #silentTicks = 0;
  #patience = leastPatience;
  #ticksSinceSilence = 0;

  constructor(
    private readonly firstServer: string,
    private readonly listener: LinkListener,
  ) {
    this.#server = firstServer;
  }

  get isWelcomed(): boolean {
    return this.#isWelcomed;
  }

  get isDoubtful(): boolean {
    return this.#silentTicks >= ticksToDoubt;
  }

  dial(): void {
    if (this.#isWelcomed) {
      this.#replaced = this.#detach();
    } else {
      this.#detach()?.close();
    }
    const socket = new WebSocket(this.#server + encodeURIComponent(this.listener.hello().session ?? ""), subprotocol);
    this.#socket = socket;
    socket.onopen = () => {
      this.#heard();
      this.send({ hello: this.listener.hello() });
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      this.bytes += data.length;
      this.#receive(JSON.parse(data) as ServerMessage);
    };
    socket.onclose = () => this.#lose();
  }

  /** In a cluster it tries another server. */
  dialLater(): void {
    const others = [this.firstServer, ...this.#servers].filter((url) => url !== this.#server && this.#isSafe(url));
    this.#server = others[Math.floor(Math.random() * others.length)] ?? this.#server;
    this.#redirects = 0;
    this.#delay = Math.min(Math.max(2 * this.#delay, 100), this.#servers.length ? 500 : 2000);
    this.#waiting = setTimeout(() => void this.#dialIfUp(), this.#delay * (0.75 + Math.random() / 2));
  }

  /** For when the network or the user is back. */
  hurry(): void {
    if (this.#waiting !== undefined) this.dial();
  }

  hangUp(): void {
    this.#detach()?.close();
    this.#closeReplaced();
  }

  send(message: Sent<ClientMessage>): void {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const text = JSON.stringify(message);
    this.bytes += text.length;
    this.#socket.send(text);
  }

  /** A network that drops out closes nothing. */
  tick(): void {
    if (!this.#socket) return;
    if (++this.#ticksSinceSilence > 120) this.#patience = leastPatience;
    const isOpen = this.#socket.readyState !== WebSocket.CONNECTING;
    if (++this.#silentTicks >= (isOpen ? this.#patience : ticksToOpen)) {
      // A browser shows nothing of a message until its end, so a very slow link can look silent too.
      if (isOpen) this.#patience = Math.min(2 * this.#patience, mostPatience);
      this.#ticksSinceSilence = 0;
      this.#lose();
    } else if (this.#silentTicks === ticksToDoubt) {
      this.listener.doubt();
    } else if (this.#silentTicks === ticksToProbe && this.#isWelcomed) {
      this.listener.probe();
    }
  }

  /** Firefox delays each WebSocket after those that failed, by up to a minute. So plain HTTP asks first. */
  async #dialIfUp(): Promise<void> {
    const waiting = this.#waiting;
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), ticksToOpen * tickMs);
    const request: RequestInit = { method: "HEAD", mode: "no-cors", cache: "no-store", signal: patience.signal };
    const answer = await fetch(this.#server.replace(/^ws/, "http"), request).catch(() => null);
    clearTimeout(timer);
    if (waiting !== this.#waiting) return;
    // A proxy answers with 502 to 504 while the server is away. Another origin's answer has the status 0.
    if (answer && answer.status < 500) this.dial();
    else this.dialLater();
  }

  #heard(): void {
    const wasDoubtful = this.isDoubtful;
    this.#silentTicks = 0;
    if (wasDoubtful) this.listener.doubt();
  }

  #detach(): WebSocket | null {
    const socket = this.#socket;
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    clearTimeout(this.#waiting);
    this.#socket = this.#refusal = null;
    this.#waiting = undefined;
    this.#isWelcomed = false;
    this.#silentTicks = 0;
    return socket;
  }

  #closeReplaced(): void {
    this.#replaced?.close();
    this.#replaced = null;
  }

  #lose(): void {
    const refusal = this.#refusal;
    this.hangUp();
    this.listener.lost(refusal);
  }

  /** A token that has travelled encrypted never goes in the clear. */
  #isSafe(url: string): boolean {
    return url.startsWith("wss://") || (url.startsWith("ws://") && this.#server.startsWith("ws://"));
  }

  #receive(message: ServerMessage): void {
    const { welcome, redirect, error } = message;
    this.#heard();
    this.#servers = (welcome ?? redirect)?.servers.map((url) => `${url}/`) ?? this.#servers;
    if (error?.closing) this.#refusal = error;
    if (welcome) {
      this.#isWelcomed = true;
      this.#delay = this.#redirects = 0;
      this.#closeReplaced();
    }
    if (redirect) this.#follow(redirect.url);
    else this.listener.message(message);
  }

  #follow(url: string): void {
    if (!this.#isSafe(url)) {
      const message = `the server redirects this page to ${url}, which is not encrypted`;
      this.#refusal = { code: "CODE_FORBIDDEN", message, field: "", closing: true };
    } else if (++this.#redirects <= maxRedirects) {
      this.hangUp();
      this.#server = url.slice(0, url.lastIndexOf("/") + 1);
      this.dial();
    }
  }
}
