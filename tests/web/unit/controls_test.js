import assert from "node:assert/strict";
import { test } from "node:test";
import { Gestures } from "../../../client/web/input/gestures";
import { Feed } from "../../../client/web/session/feed";
import { isNumber, shownNumber, SliderScale, typedNumber } from "../../../client/web/session/quantities";
import { Replica } from "../../../client/web/session/replica";
import { queryOf, readLooks, usualLooks } from "../../../client/web/view/looks";
import { Client } from "../support/client.js";
import { Server, until } from "../support/server.js";

test("with the server's own parameters", async (t) => {
  const client = await Client.join(t, await Server.startEmpty(t));
  const replica = new Replica(client.welcome);

  await t.test("every slider rises through allowed values, and comes within a twentieth of the default", () => {
    for (const parameter of replica.parameters.filter(isNumber)) {
      const { key, min, max, defaultValue } = parameter;
      const scale = new SliderScale(parameter, parameter.slider);
      const numbers = Array.from({ length: 501 }, (_, step) => scale.numberAt(step / 500));
      numbers.forEach((number, i) => assert.ok(number >= (numbers[i - 1] ?? min) && number <= max, `${key} ${number}`));
      const nearest = numbers[Math.round(500 * scale.placeOf(defaultValue.number))];
      const usual = /^view\.[xyz]$/.test(key) ? 0 : defaultValue.number; // Their -1 means the middle, and is no place.
      assert.ok(Math.abs(nearest - usual) <= usual / 20, `${key} ${nearest}`);
      for (const number of [min, max])
        assert.equal(typeof typedNumber(parameter, shownNumber(parameter, number)), "number", key);
    }
  });

  await t.test("a typed value is read as people write it, or refused with the reason", () => {
    const typed = (key, text) => typedNumber(replica.parameterOf(key), text);
    for (const text of ["0.25", " 0,25 ", ".25", "2.5e-1", "0,250"]) assert.equal(typed("max_speed", text), 0.25, text);
    assert.equal(typed("count", "12,000"), 12000);
    assert.equal(typed("knob.a", "−3"), -3);
    assert.equal(typed("noise", "180°"), Math.PI);
    assert.match(typed("cohesion.radius", "1,500"), /could mean 1500 or 1.5\./);
    assert.match(typed("count", "1.000"), /could mean 1000 or 1\b/);
    assert.match(typed("count", "2.5"), /a whole number/);
    assert.equal(typed("noise", "400"), "Noise must be from 0 to 360 degrees, not “400”.");
    for (const text of ["fast", "0x10", "Infinity", "1,2,3"])
      assert.match(typed("max_speed", text), /must be a number/);
  });

  await t.test("the feed makes one line of a drag, and speaks as the panel does", async () => {
    for (const count of [3, 4]) await client.ask({ spawn: { count } });
    for (const [key, value] of [
      ["noise", { number: 1 }],
      ["noise", { number: Math.PI }],
      ["cohesion.enabled", { flag: false }],
    ])
      await client.ask({ set: { settings: [{ key, value }] } });
    await until(() => client.events.length === 6);
    const feed = new Feed(() => {});
    for (const event of client.events) feed.add(event, 0);
    assert.deepEqual(
      feed.lines.map((line) => line.text),
      ["joined", "spawned 7 boids", "set noise to 180°", "turned cohesion off"],
    );
  });

  await t.test("a slider suits a tiny value, and reaches a scenario's large one", async () => {
    const scaleOf = (key) => new SliderScale(replica.parameterOf(key), replica.sliderOf(replica.parameterOf(key)));
    assert.ok(scaleOf("height.pull").placeOf(0.0006) - scaleOf("height.pull").placeOf(0.0003) > 0.03);
    assert.equal(scaleOf("cohesion.radius").placeOf(9000), 1);
    const settings = [{ key: "cohesion.radius", value: { number: 9000 } }];
    await client.ask({ reset: { builtin: "classic", settings, paused: true } });
    for (const { update } of client.events) replica.apply(update);
    assert.ok(scaleOf("cohesion.radius").placeOf(9000) < 0.95);
  });
});

test("looks come from an address, and a wrong one is named", () => {
  const looks = { ...usualLooks };
  const mistakes = readLooks(
    "?embed&look=Dusk&background=white&palette=%23F80,0088ff&size=9&border=false&fbclid=1&shape=<b>",
    looks,
  );
  assert.equal(queryOf(looks), "look=dusk&background=ffffff&palette=ff8800,0088ff&border=false");
  assert.deepEqual(mistakes, [
    "size must be a number from 0.5 to 4, not “9”.",
    "shape must be one of species, arrow, circle, bird, fish, not “<b>”.",
  ]);
});

test("a second finger ends the first one's use of the tool, until both have lifted", () => {
  const calls = [];
  const gestures = new Gestures(new Proxy({}, { get: (_, name) => () => name === "point" || calls.push(name) }));
  const finger = (id, x) => ({ id, pixel: { x, y: 0 }, isTouch: true, button: 0 });
  gestures.down(finger(1, 0));
  gestures.move(finger(1, 8));
  gestures.up(finger(1, 8));
  assert.deepEqual(calls.splice(0), ["press", "release"], "a tap may wander a little");
  gestures.down(finger(1, 0));
  gestures.move(finger(1, 30));
  gestures.down(finger(2, 100));
  gestures.move(finger(2, 150));
  gestures.up(finger(2, 150));
  gestures.move(finger(1, 60));
  gestures.up(finger(1, 60));
  assert.deepEqual(calls, ["press", "drag", "abort", "look", "zoom", "look"]);
});
