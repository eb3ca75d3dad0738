// Fills the screen with what a room needs to join: a QR code, the address, and a short code.
import type { Token } from "boids/v1/hosting";
import type { Session } from "../session/session";
import { load, save } from "../session/storage";
import { counted, sentence } from "../words";
import { type Component, h, setText } from "./dom";
import { block, dialog, note, svg } from "./widgets";

/** A code that ends sooner than this is not shown again. */
const leastSecondsLeft = 600;

/** Where the browser keeps the card's invite. */
export const cardKey = ({ address }: Session): string => `card${new URL(address.server).pathname}`;

function qrPath(rows: string[]): string {
  return rows.flatMap((row, y) => [...row].map((cell, x) => (cell === "1" ? `M${x} ${y}h1v1h-1z` : ""))).join("");
}

export class JoinCard implements Component {
  readonly #picture = h("div", { id: "qr" });
  readonly #address = h("p", { id: "card-address" });
  readonly #code = h("p", { id: "card-code" });
  readonly #advice = h("p", { className: "refusal" });
  readonly #members = note();
  readonly element = dialog(
    "Join us",
    "card",
    block(
      this.#picture,
      block(
        h("p", {}, "Scan the picture, or open this address and type the code."),
        this.#address,
        this.#code,
        this.#advice,
        this.#members,
      ),
    ),
  );
  /** A card is for all to see, so it never makes admins. */
  role: "ROLE_PLAY" | "ROLE_WATCH" = "ROLE_PLAY";

  constructor(private readonly session: Session) {}

  /** The last one that this browser showed. It is kept, so that a room has one code even if the page is loaded again. */
  get invite(): Token | undefined {
    try {
      return JSON.parse(load(cardKey(this.session))) as Token;
    } catch {
      return undefined;
    }
  }

  async open(): Promise<void> {
    if (!(await this.#isStillGood()) && !(await this.#inviteAnew())) return;
    const invite = this.invite!;
    this.#picture.replaceChildren(svg(invite.qrCode.length, qrPath(invite.qrCode), ""));
    this.#picture.hidden = !invite.qrCode.length;
    setText(this.#address, invite.webLink.split("#")[0].replace(/^http:\/\/|\/$/g, ""));
    setText(this.#code, invite.secret);
    if (!this.element.open) this.element.showModal();
  }

  update(): void {
    setText(this.#members, `${counted(this.session.replica!.members.size, "member")} here`);
  }

  /** Someone else may have closed the invite, so the server is asked. */
  async #isStillGood(): Promise<boolean> {
    const { invite } = this;
    if (invite?.role !== this.role || invite.session !== this.session.replica?.session) return false;
    if (Number(invite.expires) < Date.now() / 1000 + leastSecondsLeft) return false;
    const { tokens } = await this.session.askQuietly({ listTokens: {} });
    return tokens?.tokens.some((each) => each.id === invite.id) ?? false;
  }

  async #inviteAnew(): Promise<boolean> {
    const { tokens, advice } = await this.session.ask({
      createToken: { kind: "KIND_INVITE", role: this.role, shortCode: true, withQrCode: true },
    });
    if (!tokens) return false;
    save(cardKey(this.session), JSON.stringify(tokens.tokens[0]));
    setText(this.#advice, advice ? sentence(advice) : "");
    return true;
  }
}
