// A network between a browser and a server, which a test can make drop out without closing anything.
import { once } from "node:events";
import { connect, createServer } from "node:net";

export class Relay {
  /** Both ways. */
  bytes = 0;
  #sockets = new Set();
  #webSockets = [];
  #stranded = new Set();
  #isDown = false;
  #held = [];

  static async start(t, port) {
    const relay = new Relay();
    const listener = createServer((browser) => relay.#join(browser, connect(port, "127.0.0.1")));
    await once(listener.listen(0, "127.0.0.1"), "listening");
    relay.address = `http://127.0.0.1:${listener.address().port}`;
    t.after(() => {
      listener.close();
      for (const socket of relay.#sockets) socket.destroy();
    });
    return relay;
  }

  /** All that is sent from now on is held, as TCP would keep sending it. */
  dropOut() {
    this.#isDown = true;
  }

  /** The present connections go silent for good, and new ones work. */
  strand() {
    for (const socket of this.#webSockets) this.#stranded.add(socket);
  }

  comeBack() {
    this.#isDown = false;
    for (const deliver of this.#held.splice(0)) deliver();
  }

  #join(browser, server) {
    const pass = (deliver) => (this.#isDown ? this.#held.push(deliver) : deliver());
    for (const [from, to] of [
      [browser, server],
      [server, browser],
    ]) {
      this.#sockets.add(from.setNoDelay());
      from.on("data", (bytes) => {
        this.bytes += bytes.length;
        // A browser keeps idle connections for later requests, and those are not meant.
        if (bytes.includes("Upgrade: websocket")) this.#webSockets.push(browser, server);
        if (!this.#stranded.has(from)) pass(() => to.write(bytes));
      });
      from.on("close", () => this.#stranded.has(from) || pass(() => to.end()));
      from.on("error", () => this.#stranded.has(from) || to.destroy());
    }
  }
}
