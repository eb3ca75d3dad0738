// This page's membership of a session: getting in, staying in, asking, and sending its input.
import type { Event, Input, ServerMessage, Snapshot, Welcome } from "boids/v1/protocol";
import { sentence } from "../words";
import type { Address } from "./address";
import { Admission, type Attempt, type Barrier } from "./admission";
import { KeptTokens } from "./kept_tokens";
import { Link, tickMs } from "./link";
import { type Answer, type Ask, type Refusal, type Sent, unavailable } from "./messages";
import { Outbox } from "./outbox";
import { Replica, type Right } from "./replica";
import { handOver, load, save } from "./storage";

export interface SessionListener {
  welcome(): void;
  event(event: Event): void;
  snapshot(snapshot: Snapshot): void;
  /** What came of a request, for the member who made it. */
  tell(text: string, isRefusal: boolean): void;
  /** Something that the page shows may have changed. */
  change(): void;
}

const inputMs = 50;
/** After a lull, so many urgent inputs may go sooner than one in each inputMs. */
const inputBurst = 3;
/** Enough for the fields of a request that are not its files. */
const envelopeBytes = 1024;

const randomKey = (): string => crypto.getRandomValues(new Uint32Array(5)).join("-");

/** It outlasts Forget my invites, or that would undo a kick. */
function deviceKey(): string {
  if (!load("device")) save("device", randomKey());
  return load("device");
}

export class Session {
  /** Null until the first welcome to this session. */
  replica: Replica | null = null;
  barrier: Barrier | null = null;
  readonly kept: KeptTokens;
  /** Counts this member's edits that changed the world. */
  ownEdits = 0;
  #admission: Admission;
  #trouble = "";
  #link: Link;
  // After a reload it is the same member, so its requests and gestures need numbers that it has not used.
  #outbox = new Outbox((request) => this.#link.send({ request }), Date.now());
  #lastGesture = Date.now();
  #clientKey = randomKey();
  #forgottenAt: string;
  #resumed: Attempt | undefined;
  #input: Sent<Input> = {};
  #sentInput = "";
  #isInputUrgent = false;
  /** When the urgent inputs that were sent would all have gone, at one in each inputMs. */
  #inputsDueAt = 0;
  #nameInHello = "";
  /** Whether the member has given a name that the server has yet to answer. */
  #isRenaming = false;

  constructor(
    address: Address,
    private wantedName: string,
    private readonly listener: SessionListener,
  ) {
    this.kept = new KeptTokens(address.server);
    this.#forgottenAt = this.kept.forgottenAt;
    this.#resume(`member ${address.server}`);
    this.#admission = new Admission(address, this.kept);
    this.#link = new Link(address.server.replace(/^http/, "ws"), {
      hello: () => ({
        session: this.#admission.attempt.session,
        token: this.token,
        version: 1,
        join: true,
        name: (this.#nameInHello = this.wantedName),
        clientKey: this.#clientKey,
        deviceKey: deviceKey(),
        encoding: "ENCODING_COMPACT_UNCOMPRESSED",
        view: this.#input.view,
        spectates: this.#input.spectates,
      }),
      message: (message) => this.#receive(message),
      probe: () => void this.#outbox.ask({ getTime: {} }, Date.now()),
      doubt: () => listener.change(),
      lost: (refusal) => this.#lost(refusal),
    });
    setInterval(() => this.#sendInput(), inputMs);
    setInterval(() => {
      if (!this.#input.suspendSnapshots) this.#link.tick();
      this.#outbox.tick(Date.now());
    }, tickMs);
  }

  get address(): Address {
    return this.#admission.address;
  }

  /** As the others see it, once the server has said so. */
  get name(): string {
    return this.isInside && !this.#isRenaming ? this.replica!.you.name : this.wantedName;
  }

  get isNamedByHost(): boolean {
    return this.isInside && this.replica!.you.renamed;
  }

  /** The one that got in, or that was last tried. */
  get token(): string {
    return this.#admission.attempt.token;
  }

  /** Why the server cannot be asked just now. Empty if it can. */
  get trouble(): string {
    return this.#trouble || (this.#link.isDoubtful ? "The server is not answering." : "");
  }

  /** Whether it is in a session. That stays so while a broken connection is being made again. */
  get isInside(): boolean {
    return this.replica !== null && !this.barrier;
  }

  get isOnline(): boolean {
    return this.isInside && !this.trouble;
  }

  get bytesOfTraffic(): number {
    return this.#link.bytes;
  }

  get hasUnstored(): boolean {
    return this.#outbox.hasUnstored;
  }

  /** The bytes that a request has for its files, in base64. */
  get roomInARequest(): number {
    return this.replica!.maxMessageBytes - envelopeBytes;
  }

  /** Empty if this member may, and the server can be asked. */
  whyNot(right: Right): string {
    return this.isOnline ? this.replica!.whyNot(right) : "You are not connected.";
  }

  enter(address: Address): void {
    this.#stop(null);
    this.replica = null;
    this.#admission = new Admission(address, this.kept, this.#resumed);
    this.#link.dial();
  }

  /** Whether some tab has forgotten the browser's invites, and this one still has its own token. */
  get mustSignOut(): boolean {
    return this.#forgottenAt !== this.kept.forgottenAt;
  }

  /** For the next person at a shared device. */
  signOut(): void {
    this.#forgottenAt = this.kept.forgottenAt;
    this.#clientKey = randomKey();
    this.#resumed = undefined;
  }

  leave(): void {
    this.#stop({
      kind: "left",
      text: this.replica ? `You have left “${this.replica.session}”.` : "You are in no session.",
    });
  }

  rename(name: string): void {
    this.wantedName = name;
    this.#isRenaming = true;
    if (this.#link.isWelcomed) this.#settleName();
  }

  /** The member is told of a refusal, or of advice. */
  async ask(request: Ask): Promise<Answer> {
    const answer = await this.askQuietly(request);
    const text = answer.error?.message ?? answer.advice;
    if (text && !this.barrier) this.listener.tell(sentence(text), answer.error !== undefined);
    return answer;
  }

  askQuietly(request: Ask): Promise<Answer> {
    if (!this.isOnline) return Promise.resolve(unavailable("you are not connected, so nothing was changed"));
    return this.#outbox.ask(request, Date.now());
  }

  /** Edits that bear the same one are undone as one step. */
  newGesture(): string {
    return String(++this.#lastGesture);
  }

  /** It goes with the next beat of a timer; or if it is urgent and few such have gone lately, at once. */
  setInput(part: Sent<Input>, isUrgent = false): void {
    Object.assign(this.#input, part);
    this.#isInputUrgent ||= isUrgent;
    if (isUrgent && this.#inputsDueAt <= performance.now() + (inputBurst - 1) * inputMs) this.#sendInput();
  }

  askForKeyframe(): void {
    this.setInput({ keyframesAsked: (this.#input.keyframesAsked ?? 0) + 1 });
  }

  /** While nobody is looking, the server sends no snapshots. */
  setVisible(isVisible: boolean): void {
    this.setInput(
      isVisible ? { suspendSnapshots: undefined } : { suspendSnapshots: true, cursor: undefined, steering: undefined },
    );
    this.#sendInput();
    if (isVisible) this.hurry();
  }

  hurry(): void {
    this.#link.hurry();
  }

  /** A tab stays the same member from page to page, and through a reload it keeps its token too. */
  #resume(key: string): void {
    const attempt = (): Attempt | undefined => (this.isInside ? this.#admission.attempt : this.#resumed);
    const left = handOver(key, () =>
      JSON.stringify({ clientKey: this.#clientKey, forgottenAt: this.#forgottenAt, attempt: attempt() }),
    );
    const earlier = JSON.parse(left || "{}") as { clientKey: string; forgottenAt?: string; attempt?: Attempt };
    if (earlier.forgottenAt !== this.#forgottenAt) return;
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    this.#clientKey = earlier.clientKey;
    if (arrival?.type !== "navigate") this.#resumed = earlier.attempt;
  }

  #stop(barrier: Barrier | null): void {
    this.barrier = barrier;
    this.#trouble = "";
    this.#link.hangUp();
    this.#outbox.clear();
    this.listener.change();
  }

  #sendInput(): void {
    const text = JSON.stringify(this.#input);
    if (!this.#link.isWelcomed || this.#link.isDoubtful || text === this.#sentInput) return;
    this.#sentInput = text;
    if (this.#isInputUrgent) this.#inputsDueAt = Math.max(this.#inputsDueAt, performance.now()) + inputMs;
    this.#isInputUrgent = false;
    this.#link.send({ input: this.#input });
  }

  #receive({ welcome, event, reply, snapshot }: ServerMessage): void {
    const time = reply?.timeUs ?? snapshot?.timeUs;
    if (time) this.#outbox.noteServerTime(time, Date.now());
    if (snapshot) return this.listener.snapshot(snapshot);
    if (reply) {
      const hadUnstored = this.hasUnstored;
      this.#outbox.replied(reply, Date.now());
      if (hadUnstored === this.hasUnstored) return;
    }
    if (welcome) this.#welcomed(welcome);
    if (event?.update) this.replica!.apply(event.update);
    if (event) {
      if (event.by?.id === this.replica!.you.id && event.request && event.feedLine?.text) this.ownEdits++;
      this.listener.event(event);
    }
    this.listener.change();
  }

  #welcomed(welcome: Welcome): void {
    const { role, demoted } = welcome.you!;
    this.#admission.welcomed(welcome.session, welcome.personalToken, demoted ? "ROLE_PLAY" : role);
    this.#resumed = undefined;
    this.replica = new Replica(welcome);
    this.#trouble = this.#sentInput = "";
    this.#sendInput();
    this.#outbox.welcomed(Date.now(), welcome.timeUs);
    this.listener.welcome();
    this.#settleName();
  }

  /** The name is part of the hello, so a new one takes another hello, as the same member. */
  #settleName(): void {
    if (this.wantedName !== this.#nameInHello) {
      this.#outbox.disconnected();
      return this.#link.dial();
    }
    if (!this.#isRenaming) return;
    this.#isRenaming = false;
    if (this.isNamedByHost) this.listener.tell("The host has chosen your name.", true);
  }

  #lost(refusal: Refusal | null): void {
    this.#outbox.disconnected();
    const verdict = refusal ? this.#admission.refused(refusal) : "later";
    if (verdict === "next") return this.#link.dial();
    if (verdict !== "later") return this.#stop(verdict);
    this.#trouble = refusal ? sentence(refusal.message) : this.#trouble || "The server cannot be reached.";
    this.#link.dialLater();
    this.listener.change();
  }
}
