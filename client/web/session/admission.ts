// Which tokens to try for an address, and what to tell a guest when none gets in.
import type { Role } from "boids/v1/world";
import { sentence } from "../words";
import { type Address, normalised } from "./address";
import type { KeptToken, KeptTokens } from "./kept_tokens";
import type { Refusal } from "./messages";

/** What to say in a hello. */
export interface Attempt {
  session: string;
  token: string;
}

/** Why the page is in no session, and will not try again by itself. */
export interface Barrier {
  kind: "needs-code" | "wrong-code" | "no-session" | "sent-away" | "left";
  text: string;
}

/** A token for another session may be for the whole server. Only so many are tried. */
const maxOtherTokens = 3;

export class Admission {
  #attempts: Attempt[];
  #hasEntered = false;

  /** `resumed` is what got this tab in before a reload. */
  constructor(
    readonly address: Address,
    private readonly kept: KeptTokens,
    resumed?: Attempt,
  ) {
    const { session, code } = address;
    const all = kept.bestFirst;
    const wanted = session || "main";
    const tokensOf = (some: KeptToken[]): string[] => some.map((each) => each.token);
    const own = tokensOf(all.filter((each) => each.session === wanted));
    const others = tokensOf(all).filter((token) => !own.includes(token));
    const traded = all.find((each) => each.invite === normalised(code));
    // Without a code, no token comes before the kept ones: where that gets in, it is as an admin.
    const tokens = !code
      ? [...(resumed?.session === wanted ? [resumed.token] : []), "", ...own, ...others.slice(0, maxOtherTokens)]
      : traded
        ? [traded.token, code, ...own]
        : [code];
    this.#attempts = [...new Set(tokens)].map((token) => ({ session: code ? session : wanted, token }));
  }

  get attempt(): Attempt {
    return this.#attempts[0];
  }

  welcomed(session: string, personalToken: string, role: Role): void {
    const token = personalToken || this.attempt.token;
    const known = this.kept.all.find((each) => each.token === token);
    this.#attempts = [{ session, token }];
    if (personalToken) this.kept.keep({ session, invite: normalised(this.address.code), role, token });
    else if (known && !this.#hasEntered) this.kept.keep({ ...known, role });
    this.#hasEntered = true;
  }

  /** "next" is to try the new `attempt` at once, and "later" to try the same one after a wait. */
  refused({ code, field, message }: Refusal): Barrier | "next" | "later" {
    const { session, token } = this.attempt;
    const isForAnotherSession = code === "CODE_FORBIDDEN" && field === "session";
    if (isForAnotherSession && this.address.code && session) {
      this.#attempts = this.#attempts.map((each) => ({ ...each, session: "" })); // The code knows its own session.
      return "next";
    }
    if (code === "CODE_UNAUTHENTICATED" || isForAnotherSession) {
      if (!isForAnotherSession) this.kept.forget(token);
      if (this.#attempts.length === 1) return this.#unknown();
      this.#attempts.shift();
      return "next";
    }
    if (code === "CODE_NOT_FOUND") return { kind: "no-session", text: `There is no session “${session}”.` };
    const isFinal = code === "CODE_FORBIDDEN" || code === "CODE_INVALID";
    // Unlike other messages, that of a kick starts with a name, which keeps its spelling.
    return isFinal ? { kind: "sent-away", text: this.#hasEntered ? `${message}.` : sentence(message) } : "later";
  }

  #unknown(): Barrier {
    const { session, code } = this.address;
    if (this.#hasEntered)
      return { kind: "sent-away", text: "Your invite is no longer valid. Ask the host for a new one." };
    if (code)
      return {
        kind: "wrong-code",
        text: "That code is wrong or has expired. Check it, or ask the host for a new one.",
      };
    return {
      kind: "needs-code",
      text: `To join ${session ? `“${session}”` : "the flock"}, type the code from its host.`,
    };
  }
}
