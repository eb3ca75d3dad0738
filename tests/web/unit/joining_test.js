import assert from "node:assert/strict";
import { test } from "node:test";
import { addressOf, hrefOf, readTyped } from "../../../client/web/session/address";
import { Admission } from "../../../client/web/session/admission";
import { KeptTokens } from "../../../client/web/session/kept_tokens";
import { save } from "../../../client/web/session/storage";

let servers = 0;
const newServer = () => `http://host/path${++servers}/`;
const unknown = { code: "CODE_UNAUTHENTICATED", field: "token", message: "" };
const elsewhere = { code: "CODE_FORBIDDEN", field: "session", message: "" };

function join(kept, address, token, role) {
  new Admission(address, kept).welcomed(address.session, token, role);
}

/** Each session and token that is tried while all are refused, and then the barrier's kind. */
function tries(admission, refusal) {
  const all = [];
  for (let verdict = "next"; ; ) {
    all.push(`${admission.attempt.session}:${admission.attempt.token}`);
    if ((verdict = admission.refused(refusal)) !== "next") return [...all, verdict.kind];
  }
}

test("an address names the server, the session and the code", () => {
  const own = ["wss://example.org:443/flock", "wss://example.org:443/flock/one"];
  for (const [href, server, session, code] of [
    ["http://10.0.0.1:7986", "http://10.0.0.1:7986/", "", ""],
    ["http://10.0.0.1:7986/Class?embed#ABCD%202345", "http://10.0.0.1:7986/", "class", "ABCD 2345"],
    ["http://a.org/main%23abcd-2345", "http://a.org/", "main", "abcd-2345"],
    ["https://example.org/flock", "https://example.org/flock/", "", ""],
    ["https://example.org/flock/flock/", "https://example.org/flock/", "flock", ""],
    ["https://example.org/flock/one/class#x", "https://example.org/flock/one/", "class", "x"],
    ["https://other.org/any/where#100%", "https://other.org/any/", "where", "100%"],
  ])
    assert.deepEqual(addressOf(href, own), { server, session, code }, href);
  assert.equal(hrefOf({ server: "http://a/b/", session: "c", code: "d-e" }, "?embed"), "http://a/b/c?embed#d-e");
});

test("a guest may type a code in any spelling, or paste any kind of link", () => {
  for (const typed of ["ABCD-2345", " abcd 2345 ", "#abcd–2345", "ABCD.2345", "ABCD/2345", "ABCD2345\n"])
    assert.deepEqual(readTyped(typed, "http:"), { code: "abcd2345" }, typed);
  for (const typed of ["https://a.org/class#x", "wss://a.org:443/class#x", " a.org/class#x"])
    assert.deepEqual(readTyped(typed, "https:"), { href: "https://a.org/class#x" }, typed);
  for (const typed of ["", " - ", "javascript://a/%0Aalert(1)", "javascript:alert(1)#", "http://"])
    assert.equal(readTyped(typed, "http:"), null, typed);
});

test("an invite's personal token is found again however the code is spelt", () => {
  const server = newServer();
  const kept = new KeptTokens(server);
  join(kept, { server, session: "class", code: "ABCD 2345" }, "mine", "ROLE_PLAY");
  const admission = new Admission({ server, session: "class", code: "abcd-2345" }, kept);
  assert.deepEqual(tries(admission, unknown), ["class:mine", "class:abcd-2345", "wrong-code"]);
  assert.deepEqual(kept.all, [], "a token that the server does not know is forgotten");
});

test("without a code, the best role for the session comes before a watch link that was opened later", () => {
  const server = newServer();
  const kept = new KeptTokens(server);
  join(kept, { server, session: "class", code: "a" }, "player", "ROLE_PLAY");
  join(kept, { server, session: "class", code: "b" }, "watcher", "ROLE_WATCH");
  join(kept, { server, session: "club", code: "c" }, "other", "ROLE_PLAY");
  const tried = (session) => tries(new Admission({ server, session, code: "" }, kept), elsewhere);
  assert.deepEqual(tried("class"), ["class:", "class:player", "class:watcher", "class:other", "needs-code"]);
  assert.deepEqual(tried(""), ["main:", "main:other", "main:player", "main:watcher", "needs-code"]);
});

test("a code for another session leads to that session", () => {
  const server = newServer();
  const admission = new Admission({ server, session: "main", code: "x" }, new KeptTokens(server));
  assert.equal(admission.refused(elsewhere), "next");
  assert.deepEqual(admission.attempt, { session: "", token: "x" });
  assert.equal(admission.refused({ code: "CODE_LIMIT" }), "later");
});

test("the tokens that the first release's page kept still get in, and the number kept is bounded", () => {
  for (const key of ["token/old class abcd 2345", "token/old class ", "token/old  "]) save(key, "kept");
  const kept = new KeptTokens("http://host/old/");
  assert.deepEqual(kept.all, [{ session: "class", invite: "abcd2345", role: "ROLE_PLAY", token: "kept" }]);
  for (let i = 0; i < 30; i++) kept.keep({ session: "class", invite: "", role: "ROLE_PLAY", token: `t${i}` });
  assert.equal(kept.all.length, 20);
  save("tokens/old", "{damaged");
  assert.deepEqual(kept.all, []);
});
