// "Follow me": an admin sends its outlook, and the others take it until they look away.
import type { Member, Outlook } from "boids/v1/world";
import { between, vecOf } from "../flock/space";
import type { Replica } from "../session/replica";
import type { Session } from "../session/session";
import type { Camera } from "./camera";
import type { Inspector } from "./inspector";

const sendingInterval = 125;

/** Part of the way from one outlook to another, so that a few a second make a smooth move. */
function eased(from: Outlook, to: Outlook, part: number): Outlook {
  if (from.camera !== to.camera) return to;
  const toward = (a: number, b: number): number => (Math.abs(b - a) < 1e-4 ? b : a + (b - a) * part);
  const [start, end] = [vecOf(from.at), vecOf(to.at)];
  const at =
    from.at && to.at ? between(start, end, Math.hypot(end.x - start.x, end.y - start.y) < 1e-3 ? 1 : part) : to.at;
  return {
    ...to,
    at,
    zoom: toward(from.zoom, to.zoom),
    yaw: toward(from.yaw, to.yaw),
    pitch: toward(from.pitch, to.pitch),
  };
}

export class SharedView {
  /** Null unless this member follows. */
  #shown: Outlook | null = null;
  #sharedBoid: number | undefined;
  #heardCall = "";
  #ownMoves = 0;
  #sent = "";
  #sentAt = 0;
  #isUnanswered = false;
  /** The replica of the connection on which this member last presented. */
  #presentedOn: Replica | null = null;

  /** `onEnd` is called when the one whom this member followed stops. */
  constructor(
    private readonly session: Session,
    private readonly camera: Camera,
    private readonly inspector: Inspector,
    private readonly onEnd: () => void,
  ) {}

  get isPresenting(): boolean {
    const { replica } = this.session;
    return replica !== null && replica.presentation.member === replica.you.id;
  }

  /** Another member who asks to be followed. */
  get presenter(): Member | undefined {
    const { replica } = this.session;
    return this.isPresenting ? undefined : replica?.members.get(replica.presentation.member);
  }

  get isFollowing(): boolean {
    return this.#shown !== null;
  }

  /** The boid that the presenter rides with. */
  get ridden(): number | null {
    return this.#shown?.boid ?? null;
  }

  summon(): void {
    void this.#send(true, performance.now());
  }

  stop(): void {
    void this.session.ask({ present: {} });
  }

  follow(): void {
    this.#shown = (this.presenter && this.session.replica?.presentation.outlook) ?? null;
    if (!this.#shown) return;
    this.#sharedBoid = undefined;
    this.inspector.drop();
    this.camera.choose(this.camera.viewpoint);
    this.#ownMoves = this.camera.moves + this.inspector.picks;
  }

  lookAway(): void {
    if (this.#shown) this.inspector.stopFollowingShared();
    this.#shown = null;
  }

  /** On entering a session. */
  forget(): void {
    this.#heardCall = "";
    this.#presentedOn = null;
  }

  update(now: number, milliseconds: number): void {
    const replica = this.session.replica!;
    const { member, summons, outlook } = replica.presentation;
    // The server ends a call when its member drops out, so one who is back calls again.
    if (this.#presentedOn && this.#presentedOn !== replica && !member) this.summon();
    this.#presentedOn = this.isPresenting ? replica : null;
    if (this.isFollowing && !this.presenter) {
      this.lookAway();
      if (!this.isPresenting) this.onEnd();
    }
    if (this.isPresenting && !this.#isUnanswered && now >= this.#sentAt + sendingInterval) void this.#send(false, now);
    if (this.#heardCall !== `${member} ${summons}`) this.follow();
    this.#heardCall = `${member} ${summons}`;
    if (this.#ownMoves !== this.camera.moves + this.inspector.picks) this.lookAway();
    if (this.#shown && outlook) this.#show(eased(this.#shown, outlook, 1 - Math.exp(-milliseconds / 100)));
  }

  #show(outlook: Outlook): void {
    this.#shown = outlook;
    this.camera.adopt(outlook);
    const inspected = this.camera.rides && !outlook.followsBoid ? undefined : outlook.boid;
    if (inspected === undefined) this.inspector.drop();
    else if (inspected !== this.#sharedBoid) this.inspector.share(inspected);
    this.#sharedBoid = inspected;
    this.inspector.follows = outlook.followsBoid;
  }

  async #send(summons: boolean, now: number): Promise<void> {
    const { camera } = this;
    const { shown, follows } = this.inspector;
    const outlook = { ...camera.outlook, boid: shown?.id ?? camera.ridden ?? undefined };
    outlook.followsBoid = shown !== null && (follows || camera.rides);
    if (outlook.followsBoid) outlook.at = undefined;
    const text = JSON.stringify(outlook);
    if (!summons && text === this.#sent) return;
    [this.#sentAt, this.#isUnanswered] = [now, true];
    const request = { present: { outlook, summons } };
    const { error } = await (summons ? this.session.ask(request) : this.session.askQuietly(request));
    if (!error) this.#sent = text;
    this.#isUnanswered = false;
  }
}
