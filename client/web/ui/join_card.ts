// What a room needs to join: a QR code, the address, and a short code.
import type { Token } from "boids/v1/hosting";
import type { Session } from "../session/session";
import { counted, sentence } from "../words";
import { type Component, h, setText } from "./dom";
import { block, button, dialog, note, svg } from "./widgets";

const listingMs = 2000;
/** A code that stays on a screen is replaced this long before it expires. */
const renewalSeconds = 120;

function qrPath(rows: string[]): string {
  return rows.flatMap((row, y) => [...row].map((cell, x) => (cell === "1" ? `M${x} ${y}h1v1h-1z` : ""))).join("");
}

/** Shows the card's code. The ids of its parts start with `id`. */
export function invitation(card: JoinCard, id: string, ...extras: Node[]): Component {
  const picture = h("div", { className: "qr" });
  const address = h("p", { id: `${id}-address`, className: "address" });
  const code = h("p", { id: `${id}-code`, className: "code" });
  const advice = h("p", { className: "refusal" });
  const how = h("p", { className: "how" }, "Scan the picture, or open this address and type the code.");
  const words = block(how, address, code, advice, ...extras);
  const closed = block(
    h("p", {}, "The code is closed."),
    button("Show a new code", () => card.ask(), "accent"),
  );
  let shown: Token | undefined;
  return {
    element: h("div", { className: "invitation" }, picture, words, closed),
    update() {
      const { invite, isClosed } = card;
      [picture.hidden, words.hidden, closed.hidden] = [!invite?.qrCode.length, !invite, !isClosed];
      if (!invite || invite === shown) return;
      shown = invite;
      picture.replaceChildren(svg(invite.qrCode.length, qrPath(invite.qrCode), ""));
      setText(address, invite.webLink.split("#")[0].replace(/^http:\/\/|\/$/g, ""));
      setText(code, invite.secret);
      setText(advice, card.advice);
    },
  };
}

/** It fills the screen. */
export class JoinCard implements Component {
  /** The last one that this page showed. */
  invite: Token | undefined;
  advice = "";
  isClosed = false;
  /** A card is for all to see, so it never makes admins. */
  role: "ROLE_PLAY" | "ROLE_WATCH" = "ROLE_PLAY";
  readonly #members = note();
  readonly #invitation = invitation(this, "card", this.#members);
  readonly element = dialog("Join us", "card", this.#invitation.element);
  #listedAt = 0;

  constructor(private readonly session: Session) {}

  /** The server keeps one code for a session's card. */
  async ask(): Promise<boolean> {
    this.#listedAt = Date.now();
    const { tokens, advice } = await this.session.ask({
      createToken: { kind: "KIND_INVITE", role: this.role, shortCode: true, card: true, withQrCode: true },
    });
    if (tokens) [this.invite, this.advice, this.isClosed] = [tokens.tokens[0], advice ? sentence(advice) : "", false];
    return tokens !== undefined;
  }

  async open(): Promise<void> {
    if (!(await this.ask())) return;
    this.update();
    if (!this.element.open) this.element.showModal();
  }

  /** Call it while the code is on show. It gets one if there is none, unless someone has closed the last. */
  keepOpen(): void {
    const { invite, session } = this;
    if (this.isClosed || !session.isOnline || Date.now() < this.#listedAt + listingMs) return;
    const isGood = invite?.session === session.replica!.session;
    if (isGood && Number(invite.expires) > Date.now() / 1000 + renewalSeconds) void this.#check(invite);
    else void this.ask();
  }

  update(): void {
    setText(this.#members, `${counted(this.session.replica!.members.size, "member")} here`);
    this.#invitation.update();
    if (this.element.open) this.keepOpen();
  }

  /** Someone else may close it. */
  async #check(invite: Token): Promise<void> {
    this.#listedAt = Date.now();
    const { tokens } = await this.session.askQuietly({ listTokens: {} });
    if (tokens && this.invite === invite && !tokens.tokens.some((each) => each.id === invite.id))
      [this.invite, this.isClosed] = [undefined, true];
  }
}
