// Fills the screen with what a room needs to join: a QR code, the address, and a short code.
import type { Token } from "boids/v1/hosting";
import type { Session } from "../session/session";
import { counted, sentence } from "../words";
import { type Component, h, setText } from "./dom";
import { block, button, dialog, note, svg } from "./widgets";

const listingMs = 2000;

function qrPath(rows: string[]): string {
  return rows.flatMap((row, y) => [...row].map((cell, x) => (cell === "1" ? `M${x} ${y}h1v1h-1z` : ""))).join("");
}

export class JoinCard implements Component {
  readonly #picture = h("div", { id: "qr" });
  readonly #address = h("p", { id: "card-address" });
  readonly #code = h("p", { id: "card-code" });
  readonly #advice = h("p", { className: "refusal" });
  readonly #members = note();
  readonly #shown = block(
    this.#picture,
    block(
      h("p", {}, "Scan the picture, or open this address and type the code."),
      this.#address,
      this.#code,
      this.#advice,
      this.#members,
    ),
  );
  readonly #closed = block(
    block(
      h("p", {}, "The code is closed."),
      button("Show a new code", () => this.open(), "accent"),
    ),
  );
  readonly element = dialog("Join us", "card", this.#shown, this.#closed);
  /** The last one that this page showed. */
  invite: Token | undefined;
  #listedAt = 0;
  /** A card is for all to see, so it never makes admins. */
  role: "ROLE_PLAY" | "ROLE_WATCH" = "ROLE_PLAY";

  constructor(private readonly session: Session) {}

  /** The server keeps one code for a session's card. */
  async open(): Promise<void> {
    const { tokens, advice } = await this.session.ask({
      createToken: { kind: "KIND_INVITE", role: this.role, shortCode: true, card: true, withQrCode: true },
    });
    if (!tokens) return;
    const invite = (this.invite = tokens.tokens[0]);
    this.#picture.replaceChildren(svg(invite.qrCode.length, qrPath(invite.qrCode), ""));
    this.#picture.hidden = !invite.qrCode.length;
    setText(this.#address, invite.webLink.split("#")[0].replace(/^http:\/\/|\/$/g, ""));
    setText(this.#code, invite.secret);
    setText(this.#advice, advice ? sentence(advice) : "");
    this.update();
    if (!this.element.open) this.element.showModal();
  }

  update(): void {
    setText(this.#members, `${counted(this.session.replica!.members.size, "member")} here`);
    [this.#shown.hidden, this.#closed.hidden] = [!this.invite, Boolean(this.invite)];
    if (this.element.open && this.invite && Date.now() > this.#listedAt + listingMs) void this.#checkCode(this.invite);
  }

  /** It may expire, or someone else may close it. */
  async #checkCode(invite: Token): Promise<void> {
    this.#listedAt = Date.now();
    const { tokens } = await this.session.askQuietly({ listTokens: {} });
    if (tokens && this.invite === invite && !tokens.tokens.some((each) => each.id === invite.id))
      this.invite = undefined;
  }
}
