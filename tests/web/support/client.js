// A bare member, for a test to see what the server sends and to send what the page would not.
import { once } from "node:events";
import WebSocket from "ws";
import { until } from "./server.js";

export class Client {
  events = [];
  /** The newest. */
  snapshot = null;
  #replies = new Map();
  #lastId = 0;

  /** `onSnapshot` gets each one, and its text. */
  static async join(t, server, hello = {}, onSnapshot = () => {}) {
    const client = new Client();
    client.socket = new WebSocket(server.address.replace("http", "ws"), "boids.v1.json");
    t.after(() => client.socket.terminate());
    client.socket.on("message", (data) => {
      const { welcome, event, snapshot, reply } = JSON.parse(data);
      client.welcome ??= welcome;
      if (event) client.events.push(event);
      if (reply) client.#replies.get(reply.id)(reply);
      if (!snapshot) return;
      client.snapshot = snapshot;
      onSnapshot(snapshot, String(data));
    });
    await once(client.socket, "open");
    client.send({
      hello: { version: 1, join: true, name: "witness", encoding: "ENCODING_COMPACT_UNCOMPRESSED", ...hello },
    });
    await until(() => client.welcome);
    return client;
  }

  send(message) {
    this.socket.send(JSON.stringify(message));
  }

  ask(request) {
    const id = String(++this.#lastId);
    this.send({ request: { id, ...request } });
    return new Promise((resolve) => this.#replies.set(id, resolve));
  }
}
