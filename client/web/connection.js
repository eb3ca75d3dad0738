// The session as this page knows it, over the subprotocol boids.v1.json. See docs/protocol.md.

/** What the browser keeps between visits. It may refuse to. */
export function kept(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key) ?? "";
  } catch {
    return value ?? "";
  }
}

export class Connection {
  state = null; // Null until the first welcome.
  connected = false;
  #socket;
  #clientKey = crypto.getRandomValues(new Uint32Array(6)).join("-").slice(0, 64);
  #unanswered = new Map();
  #lastId = 0;
  #input = {};
  #sentInput = "";
  #delay = 0;
  #refusal = null;
  #servers = []; // Of a cluster.
  #redirects = 0; // In a row.
  #silentSeconds = 0;

  /** `on` has welcome(), event(event), snapshot(snapshot) and trouble(text, error, isFinal). */
  constructor(url, session, invite, name, on) {
    Object.assign(this, { url, firstUrl: url, session, invite, name, on });
    // A browser has one store for a whole host, where several servers may differ by their paths.
    this.tokenKey = `token${new URL(url).pathname.slice(0, -1)}`;
    // An invite is traded for a personal token, which still works once the invite has closed.
    const personal = kept(`${this.tokenKey} ${session} ${invite.toLowerCase()}`);
    [this.token, this.spareToken] = invite && personal ? [personal, invite] : [invite, personal];
    this.#dial();
    setInterval(() => this.#sendInput(), 50);
    setInterval(() => this.#watchForSilence(), 1000);
  }

  #dial() {
    const socket = new WebSocket(this.url, "boids.v1.json");
    this.#socket = socket;
    this.#silentSeconds = 0;
    socket.onopen = () => this.#send({
      hello: {
        version: 1, session: this.session, name: this.name, join: true, token: this.token,
        clientKey: this.#clientKey, encoding: "ENCODING_COMPACT_UNCOMPRESSED", view: this.#input.view,
      },
    });
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#onClose();
  }

  #hangUp() {
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.connected = false;
  }

  #send(message) {
    this.#socket.send(JSON.stringify(message));
  }

  #isSafe(url) {
    return url.startsWith("wss://") || (url.startsWith("ws://") && this.url.startsWith("ws://"));
  }

  #follow({ url, servers }) {
    this.#servers = servers;
    if (!this.#isSafe(url)) {
      this.#refusal = { code: "CODE_FORBIDDEN", message: `the server sends us on to ${url}, which is not encrypted` };
    } else if (++this.#redirects <= 4) {
      this.#hangUp();
      this.url = url;
      this.#dial();
    }
  }

  /** A machine that loses power closes nothing, and in a cluster there is somewhere better to be. */
  #watchForSilence() {
    if (!this.#servers.length || !this.#socket.onclose) return;
    if (++this.#silentSeconds > 4) this.#onClose();
    else if (this.#silentSeconds > 1 && this.connected) this.#send({ request: { id: ++this.#lastId, getTime: {} } });
  }

  #receive({ welcome, redirect, error, reply, event, snapshot }) {
    this.#silentSeconds = 0;
    if (redirect) this.#follow(redirect);
    if (welcome) this.#onWelcome(welcome);
    if (error?.closing) this.#refusal = error;
    if (reply) this.#onReply(reply);
    if (event) {
      this.#apply(event.update ?? {});
      this.on.event(event);
    }
    if (snapshot) this.on.snapshot(snapshot);
  }

  #onWelcome(welcome) {
    const { session, you, parameters } = welcome;
    this.state = { session, you, parameters, settings: new Map(), members: new Map(), things: new Map() };
    this.#apply(welcome.state);
    if (welcome.personalToken) {
      this.token = welcome.personalToken;
      const keys = [`${this.session} ${this.invite.toLowerCase()}`, `${session} `, " "];
      for (const key of keys) kept(`${this.tokenKey} ${key}`, this.token);
    }
    this.connected = true;
    this.#servers = welcome.servers;
    this.#delay = this.#redirects = 0;
    this.#sentInput = "";
    for (const { request } of this.#unanswered.values()) this.#send({ request });
    this.on.welcome();
  }

  #apply(update) {
    const { settings, members, things } = this.state;
    for (const part of ["layout", "pace", "policy"]) this.state[part] = update[part] ?? this.state[part];
    for (const { key, value } of update.settings ?? []) settings.set(key, value);
    for (const member of update.members ?? []) members.set(member.id, member);
    this.state.you = members.get(this.state.you.id) ?? this.state.you;
    for (const thing of update.things ?? []) things.set(thing.id, thing);
    for (const key of update.droppedKeys ?? []) settings.delete(key);
    for (const id of update.droppedMembers ?? []) members.delete(id);
    for (const id of update.droppedThings ?? []) things.delete(id);
  }

  #onReply(reply) {
    const id = Number(reply.id);
    this.#unanswered.get(id)?.resolve(reply.error?.message ?? "");
    this.#unanswered.delete(id);
  }

  #onClose() {
    this.#hangUp();
    const refusal = this.#refusal;
    this.#refusal = null;
    if (refusal?.code === "CODE_UNAUTHENTICATED" && !this.state && this.spareToken) {
      [this.token, this.spareToken] = [this.spareToken, ""];
      this.#dial();
      return;
    }
    const isFinal = ["CODE_UNAUTHENTICATED", "CODE_FORBIDDEN"].includes(refusal?.code);
    this.on.trouble(refusal?.message ?? "the server cannot be reached", refusal, isFinal);
    if (isFinal) return;
    const others = [this.firstUrl, ...this.#servers.map((url) => `${url}/${this.session}`)]
      .filter((url) => url !== this.url && this.#isSafe(url));
    this.url = others[Math.floor(Math.random() * others.length)] ?? this.url;
    this.#redirects = 0;
    this.#delay = Math.min(Math.max(2 * this.#delay, 100), this.#servers.length ? 500 : 2000);
    setTimeout(() => this.#dial(), this.#delay * (0.75 + Math.random() / 2));
  }

  /** Resolves to the refusal, or to "" once it is done. */
  ask(request) {
    if (!this.connected) return Promise.resolve("not connected");
    request.id = ++this.#lastId;
    this.#send({ request });
    return new Promise((resolve) => this.#unanswered.set(request.id, { request, resolve }));
  }

  setInput(part) {
    Object.assign(this.#input, part);
  }

  askForKeyframe() {
    this.#input.keyframesAsked = (this.#input.keyframesAsked ?? 0) + 1;
  }

  #sendInput() {
    const text = JSON.stringify(this.#input);
    if (!this.connected || text === this.#sentInput) return;
    this.#sentInput = text;
    this.#send({ input: this.#input });
  }

  /** The name is part of the hello, so this comes back as the same member. */
  rename(name) {
    this.name = name;
    if (!this.connected) return;
    this.#hangUp();
    this.#dial();
  }

  /** Whether the role bars this member, or the session has one of these locks. */
  #isBarredBy(...locks) {
    const role = this.connected && this.state.you.role;
    return role !== "ROLE_ADMIN" && (role !== "ROLE_PLAY" || locks.includes(this.state.policy.lock));
  }

  get mayEdit() {
    return !this.#isBarredBy("LOCK_ALL", "LOCK_EDITS");
  }

  get mayChangeRules() {
    return !this.#isBarredBy("LOCK_ALL", "LOCK_EDITS", "LOCK_RULES");
  }
}
