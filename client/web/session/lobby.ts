import type { SessionInfo } from "boids/v1/hosting";
import type { ClientMessage, ServerMessage } from "boids/v1/protocol";
import { subprotocol } from "./link";
import type { Sent } from "./messages";

/** The sessions that a token covers, by a connection of its own. None if the server does not say in time. */
export function listSessions(server: string, token: string): Promise<SessionInfo[]> {
  const socket = new WebSocket(server.replace(/^http/, "ws"), subprotocol);
  const send = (message: Sent<ClientMessage>): void => socket.send(JSON.stringify(message));
  return new Promise<SessionInfo[]>((resolve) => {
    socket.onopen = () => {
      send({ hello: { version: 1, lobby: true, token } });
      send({ request: { id: "1", listSessions: {} } });
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const { reply } = JSON.parse(data) as ServerMessage;
      if (reply) resolve(reply.sessions?.sessions ?? []);
    };
    socket.onclose = () => resolve([]);
    setTimeout(() => resolve([]), 10_000);
  }).finally(() => socket.close());
}
