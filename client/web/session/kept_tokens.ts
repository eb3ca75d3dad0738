// An invite is traded for a personal token, which still works once the invite has closed.
import type { Role } from "boids/v1/world";
import { normalised } from "./address";
import { load, save, storedKeys } from "./storage";

export interface KeptToken {
  session: string;
  /** Normalised. */
  invite: string;
  role: Role;
  token: string;
}

const maxTokens = 20;
const ranks: Role[] = ["ROLE_WATCH", "ROLE_PLAY", "ROLE_ADMIN"];

export class KeptTokens {
  readonly #key: string;

  /** A browser has one store for a whole host, where several servers may differ by their paths. */
  constructor(server: string) {
    const path = new URL(server).pathname.slice(0, -1);
    this.#key = `tokens${path}`;
    // The page of release 0.1.0 has a key for each token, "tokenPATH SESSION INVITE", and keeps no role.
    for (const key of storedKeys().filter((each) => each.startsWith(`token${path} `))) {
      const [, session, ...invite] = key.split(" ");
      const token = load(key);
      if (token && invite.join(""))
        this.keep({ session, invite: normalised(invite.join("")), role: "ROLE_PLAY", token });
      save(key, "");
    }
  }

  /** The newest first. It is read each time, since another tab may have changed it. */
  get all(): KeptToken[] {
    try {
      return (JSON.parse(load(this.#key)) as KeptToken[]).filter((each) => each.token);
    } catch {
      return [];
    }
  }

  /** Session by session, from the one last joined; and for each session, the highest role first. */
  get bestFirst(): KeptToken[] {
    const { all } = this;
    const place = ({ session }: KeptToken): number => all.findIndex((each) => each.session === session);
    return [...all].sort((a, b) => place(a) - place(b) || ranks.indexOf(b.role) - ranks.indexOf(a.role));
  }

  keep(kept: KeptToken): void {
    const others = this.all.filter((each) => each.token !== kept.token || each.invite !== kept.invite);
    this.#store([kept, ...others].slice(0, maxTokens));
  }

  forget(token: string): void {
    this.#store(this.all.filter((each) => each.token !== token));
  }

  /** Changes whenever any tab forgets them all. */
  get forgottenAt(): string {
    return load(`forgotten ${this.#key}`);
  }

  forgetAll(): void {
    // In this order, or another tab could sign out and at once come back in.
    this.#store([]);
    save(`forgotten ${this.#key}`, String(Date.now()));
  }

  #store(tokens: KeptToken[]): void {
    save(this.#key, tokens.length ? JSON.stringify(tokens) : "");
  }
}
