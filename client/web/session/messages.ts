// The protocol in its JSON form; see docs/protocol.md. scripts/lint generates the types under boids/v1
// from the .proto files. They describe a message as the server writes it, with every default filled in.
import type { Error as Refusal, Reply, Request } from "boids/v1/requests";

export type { Refusal };

/** A message as a client writes it: any field may be left out. */
export type Sent<T> = T extends object ? { [Field in keyof T]?: Sent<T[Field]> } : T;

export type Ask = Sent<Request>;

/** A reply. The page makes one of its own for a request that the network did not carry. */
export type Answer = Partial<Reply>;

export function unavailable(message: string): Answer {
  return { error: { code: "CODE_UNAVAILABLE", message, field: "", closing: false } };
}
