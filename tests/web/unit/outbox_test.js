import assert from "node:assert/strict";
import { test } from "node:test";
import { lifetime, Outbox } from "../../../client/web/session/outbox";

function online() {
  const sent = [];
  const outbox = new Outbox((request) => sent.push(request));
  outbox.welcomed(0);
  return { outbox, sent, ids: () => sent.map((each) => each.id).join(" ") };
}

test("after a short break a command is sent again, and after a long one it is given up", async () => {
  const { outbox, ids } = online();
  const old = outbox.ask({ spawn: {} }, 0);
  const recent = outbox.ask({ spawn: {} }, 5000);
  outbox.disconnected();
  outbox.welcomed(lifetime + 1);
  assert.equal(ids(), "1 2 2");
  assert.match((await old).error.message, /may not have been made/);
  outbox.replied({ id: "2", tick: "7" }, lifetime + 2);
  assert.equal((await recent).tick, "7");
});

test("a request bears its deadline by the server's clock, and a long step is waited for", async () => {
  const { outbox, sent } = online();
  outbox.noteServerTime("500000000", 1000);
  outbox.noteServerTime("400000000", 1500); // A paused world's snapshot is old.
  const step = outbox.ask({ step: {} }, 2000);
  assert.equal(sent[0].deadlineUs, String(1000 * (501_000 + lifetime)));
  outbox.tick(100 * lifetime);
  outbox.replied({ id: "1" }, 100 * lifetime);
  assert.equal((await step).error, undefined);
});

test("a command that is sent again keeps its deadline, by the new server's clock", () => {
  const { outbox, sent } = online();
  void outbox.ask({ spawn: {} }, 0);
  outbox.disconnected();
  outbox.welcomed(4000, "90000000");
  assert.equal(sent[1].deadlineUs, String(1000 * (86_000 + lifetime)));
});

test("a command that is not stored counts as done, and is repeated with its id until it is stored", async () => {
  const { outbox, sent, ids } = online();
  outbox.noteServerTime("1000", 0);
  const answer = outbox.ask({ spawn: {} }, 0);
  const notStored = { id: "1", error: { code: "CODE_NOT_STORED" } };
  outbox.replied(notStored, 0);
  assert.equal((await answer).error, undefined);
  for (const now of [1000, 2000, 9000]) outbox.tick(now);
  assert.equal(ids(), "1 1");
  outbox.replied(notStored, 9000);
  outbox.disconnected();
  outbox.welcomed(10 * lifetime);
  assert.equal(ids(), "1 1 1");
  assert.equal(sent[2].deadlineUs, undefined);
  assert.ok(outbox.hasUnstored);
  outbox.replied({ id: "1" }, 10 * lifetime);
  assert.ok(!outbox.hasUnstored);
});

test("what the server would do twice is not repeated, and the queue is bounded", async () => {
  const { outbox, ids } = online();
  const invite = outbox.ask({ createToken: {} }, 0);
  outbox.disconnected();
  outbox.welcomed(1);
  assert.equal(ids(), "1");
  assert.ok((await invite).error);
  const answers = Array.from({ length: 129 }, () => outbox.ask({ spawn: {} }, 0));
  assert.match((await answers[128]).error.message, /not answered/);
});
