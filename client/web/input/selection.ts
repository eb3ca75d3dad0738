// The placed thing that this member is editing.
import type { Move } from "boids/v1/requests";
import type { Thing } from "boids/v1/world";
import type { Scene } from "../flock/scene";
import type { Answer, Sent } from "../session/messages";
import type { Session } from "../session/session";

/** The parts of a thing that are to change. */
export type Change = Sent<Omit<Move, "kind" | "id">>;

export class Selection {
  /** As it is now. */
  thing: Thing | null = null;

  constructor(private readonly session: Session) {}

  choose(thing: Thing | null | undefined): void {
    this.thing = thing ?? null;
  }

  /** It goes when the thing does. */
  update({ predators, leaders, space }: Scene): void {
    if (!this.thing) return;
    const { id, kind } = this.thing;
    const body = (kind === "KIND_PREDATOR" ? predators : leaders).find((each) => each.message.id === id);
    const thing = body ? { id, kind, at: space.pointAt(body.at) } : this.session.replica!.things.get(id);
    this.thing = thing?.kind === kind ? thing : null;
  }

  change(change: Change, gesture?: string): Promise<Answer> {
    const { kind, id } = this.thing!;
    return this.session.ask({ move: { kind, id, ...change }, gesture });
  }

  remove(): void {
    if (this.thing) void this.session.ask({ remove: { kind: this.thing.kind, id: this.thing.id } });
  }
}
