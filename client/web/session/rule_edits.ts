// Changes of parameters on their way to the server: one request at a time, with the newest values.
import type { Value } from "boids/v1/world";
import type { Session } from "./session";

const leastInterval = 50;

export class RuleEdits {
  #unsent = new Map<string, Value>();
  #unanswered = new Map<string, Value>();
  #gesture: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly onSettled: () => void,
  ) {}

  /** The member's own value while that is on its way, and otherwise the server's. None where species differ. */
  value(key: string): Value | undefined {
    const own = this.session.isOnline ? (this.#unsent.get(key) ?? this.#unanswered.get(key)) : undefined;
    return own ?? this.session.replica?.settings.get(key);
  }

  /** All edits with the same gesture are undone together. */
  edit(key: string, value: Value, gesture?: string): void {
    this.#unsent.set(key, value);
    this.#gesture = gesture;
    if (!this.#unanswered.size) void this.#send();
  }

  async #send(): Promise<void> {
    while (this.#unsent.size) {
      [this.#unanswered, this.#unsent] = [this.#unsent, new Map<string, Value>()];
      const settings = [...this.#unanswered].map(([key, value]) => ({ key, value }));
      const suitModel = settings.some(({ key }) => this.session.replica?.parameterOf(key)?.key === "model");
      const sentAt = Date.now();
      const { error } = await this.session.ask({ set: { settings, suitModel }, gesture: this.#gesture });
      // What waited behind a request that the network held up is as stale as that one.
      if (error?.code === "CODE_UNAVAILABLE") this.#unsent.clear();
      await new Promise((resolve) => setTimeout(resolve, sentAt + leastInterval - Date.now()));
    }
    this.#unanswered.clear();
    this.onSettled();
  }
}
