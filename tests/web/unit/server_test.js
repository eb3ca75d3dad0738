// What the server does for the page.
import assert from "node:assert/strict";
import { get } from "node:http";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { Client } from "../support/client.js";
import { Server, until } from "../support/server.js";

function fetchRaw(port, path, headers) {
  return new Promise((resolve) =>
    get({ host: "127.0.0.1", port, path, headers }, async (response) =>
      resolve({ status: response.statusCode, ...response.headers, body: Buffer.concat(await response.toArray()) }),
    ),
  );
}

test("a browser is led from any address to the page, which comes compressed and loads nothing from elsewhere", async (t) => {
  const { port } = await Server.startEmpty(t, "--allow-origin", "https://school.example", "--allow-origin", "null");
  const html = { accept: "text/html" };
  for (const [path, target] of [
    ["/class/", "/class"],
    ["/Class?embed&look=dusk", "/class?embed&look=dusk"],
    ["/index.html", "/"],
    ["/class/index.html", "/class"],
    ["//evil.example/", "/evil.example"],
    ["/http://evil.example", "/http:"],
  ]) {
    const { status, location } = await fetchRaw(port, path, html);
    assert.equal(status, 302, path);
    assert.equal(new URL(location, `http://proxy/stripped${path}`).href, `http://proxy/stripped${target}`);
  }
  const page = await fetchRaw(port, "/", {});
  const nameless = await fetchRaw(port, "/My%20Class", html);
  assert.deepEqual([nameless.status, nameless.body], [404, page.body]);
  assert.equal((await fetchRaw(port, "/class/", {})).status, 404, "a program gets no page");
  assert.equal(String((await fetchRaw(port, "/healthz", html)).body), "ok\n");
  assert.match(page["content-security-policy"], /^default-src 'none';.* frame-ancestors https:\/\/school.example$/);

  const compressed = await fetchRaw(port, "/", { "accept-encoding": "gzip, deflate" });
  assert.deepEqual(inflateSync(compressed.body), page.body);
  assert.ok(compressed.body.length <= 150_000);
  assert.equal((await fetchRaw(port, "/gallery/classic.png", {}))["content-type"], "image/png");
  assert.equal((await fetchRaw(port, "/gallery/../index.html", {})).status, 404);
});

test("a member that suspends its snapshots still gets events, and then a keyframe of the present", async (t) => {
  const server = await Server.startEmpty(t);
  const [client, other] = [await Client.join(t, server), await Client.join(t, server)];
  await until(() => client.snapshot);
  client.send({ input: { suspendSnapshots: true } });
  await client.ask({ getTime: {} });
  await other.ask({ spawn: { count: 5 } });
  await until(() => other.snapshot?.totalBoids === 5 && client.events.some((event) => event.request === "spawn"));
  await client.ask({ getTime: {} });
  assert.equal(client.snapshot.totalBoids, 0);
  client.send({ input: {} });
  await until(() => client.snapshot.totalBoids === 5);
  assert.ok(client.snapshot.compact.keyframe);
});

test("a request that arrives after its deadline changes nothing", async (t) => {
  const server = await Server.startEmpty(t);
  const client = await Client.join(t, server);
  const now = BigInt((await client.ask({ getTime: {} })).timeUs);
  const late = await client.ask({ spawn: { count: 1 }, deadlineUs: String(now) });
  assert.deepEqual([late.error.code, late.error.field], ["CODE_UNAVAILABLE", "deadline_us"]);
  await client.ask({ spawn: { count: 2 }, deadlineUs: String(now + 60_000_000n) });
  assert.equal((await server.ctl("status")).boids, 2);
});
