// What is drawn, with WebGL and without, judged by the pixels of screenshots.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { isMagenta, shareChromium } from "../support/browser.js";
import { Server } from "../support/server.js";

const open = shareChromium();
const size = [520, 440];
const isGreen = (r, g, b) => r < 70 && g > 150 && b < 70;

async function place(server, csv) {
  writeFileSync(`${server.folder}/boids.csv`, csv);
  await server.ctl("import", `${server.folder}/boids.csv`);
}

test("each species has its colour and shape, with WebGL, after its context is lost, and once it is back", async (t) => {
  const server = await Server.startEmpty(t);
  await server.ctl("species", "add", "other");
  const [first] = (await server.ctl("species", "list")).map((each) => each.name);
  await server.ctl(
    "set",
    "boid.radius=20",
    "colour=#ff00ff",
    "species.other.colour=#00ff00",
    "species.other.shape=circle",
  );
  // With more boids than one batch holds, the last is the only one of its species.
  await place(server, `x,y,vx,vy,species\n${`150,200,1,0,${first}\n`.repeat(600)}450,400,0,1,other\n`);
  const guest = await open(t, server.address, { webgl: true, size });
  await guest.isIn("main");
  const [left, right] = [await guest.pixelOf(150, 200), await guest.pixelOf(450, 400)];
  const radius = (20 * (right[0] - left[0])) / 300;
  const check = async (hasWebGl) => {
    await guest.has("#flock", "hidden", !hasWebGl);
    const [arrow, circle] = [await guest.shows(isMagenta, left, 3), await guest.shows(isGreen, right, 3)];
    assert.ok(Math.abs(circle.count / radius ** 2 - Math.PI) < 0.3, `${circle.count}`);
    assert.ok(arrow.count < 0.85 * circle.count, `${arrow.count}`);
  };
  await check(true);
  await guest.page.$eval("#flock", (canvas) =>
    (window.loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context")).loseContext(),
  );
  await check(false);
  await guest.page.evaluate(() => window.loser.restoreContext());
  await check(true);
});

for (const [webgl, depth] of [true, false].flatMap((each) => [0, 400].map((depth) => [each, depth]))) {
  test(`formulas colour and size boids, ${webgl ? "with" : "without"} WebGL, at a depth of ${depth}`, async (t) => {
    const server = await Server.startEmpty(t);
    await server.ctl("species", "add", "other");
    const [first] = (await server.ctl("species", "list")).map((each) => each.name);
    const own = ["start=tint = 0; bulk = 1;", "colour=tint", "colours=#ff00ff,#00ff00", "size=bulk"];
    await server.ctl(
      "set",
      ...[`world.depth=${depth}`, "boid.radius=20", "shape=circle", "colour=#ff0000"],
      ...own.map((each) => `species.${first}.formula.${each}`),
    );
    // Those of the first batch are hidden, and would pull the magenta aside.
    const rows = [...Array(600).fill([first, 100, 100, 0, 0]), [first, 150, 300, 0, 1], [first, 450, 300, 1, 2]];
    rows.push(["other", 300, 450, 0, 0]);
    await place(server, `species,x,y,tint,bulk,vx,vy\n${rows.map((row) => `${row},1,0\n`).join("")}`);
    const guest = await open(t, `${server.address}?camera=above&look=dusk`, { webgl, size });
    await guest.isIn("main");
    const [usual, large] = [await guest.shows(isMagenta), await guest.shows(isGreen)];
    assert.ok(Math.abs(large.count / usual.count - 4) < 0.5, `${large.count} and ${usual.count}`);
    assert.ok(Math.abs(large.at[1] - usual.at[1]) < 3 && large.at[0] > usual.at[0] + 50, `${large.at} and ${usual.at}`);

    await guest.visit(`${server.address}?camera=above`);
    await guest.isIn("main");
    const isOwnRed = (r, g, b) => r > 150 && g < 70 && b < 70;
    const other = await guest.shows(isOwnRed);
    assert.ok(Math.abs(other.count / usual.count - 1) < 0.25, `${other.count} and ${usual.count}`);
    await guest.visit(`${server.address}?camera=above&colours=species`);
    await guest.isIn("main");
    assert.ok((await guest.shows(isOwnRed)).count > 5 * other.count);
    assert.equal((await guest.pixels(isGreen)).count, 0);
  });
}

test("a trail has its boid's shade, and a hidden boid leaves none", async (t) => {
  const server = await Server.startEmpty(t);
  const formulas = ["start=shown = 1;", "colour=shown", "colours=#ff00ff,#00ff00", "size=shown"];
  await server.ctl("set", ...formulas.map((each) => `formula.${each}`));
  await place(server, "x,y,vx,vy,shown\n100,150,2,0,1\n100,450,2,0,0\n");
  await server.ctl("resume");
  const guest = await open(t, `${server.address}?boids=false&trails=2&background=000000`, { webgl: true, size });
  await guest.isIn("main");
  await guest.until(async () => (await guest.pixels((r, g, b) => r < 10 && g > 30 && b < 10)).count > 15);
  assert.equal((await guest.pixels((r, g, b) => r > 30 && g < 10 && b > 30)).count, 0);
});

test("a boid leaves a trail, and the looks that a member chooses are remembered", async (t) => {
  const server = await Server.startEmpty(t, "--set", "colour=#ff00ff");
  await place(server, "x,y,vx,vy\n100,300,2,0\n");
  await server.ctl("resume");
  const guest = await open(t, `${server.address}?boids=false&trails=2&background=000000`, { webgl: true, size });
  await guest.isIn("main");
  await guest.until(async () => (await guest.pixels((r, g, b) => r > 30 && g < 10 && b > 30)).count > 15);
  await server.ctl("pause");
  await guest.visit(server.address);
  await guest.openTab("look");
  await guest.choose("#look-look", "dusk");
  await guest.visit(server.address);
  await guest.isIn("main");
  await guest.until(async () => (await guest.pixels((r) => r > 120)).count > 100_000);
});

test("a world with depth is drawn in perspective, orbited by touch, and edited among its boids", async (t) => {
  const server = await Server.startEmpty(
    t,
    "--set",
    "colour=#ff00ff",
    "--set",
    "world.depth=400",
    "--set",
    "boid.radius=12",
  );
  await place(server, "x,y,z,vx,vy,vz\n300,300,380,1,0,0\n");
  const guest = await open(t, server.address, { webgl: true, touch: true, size });
  await guest.isIn("main");
  const middle = await guest.pixelOf(300, 300);
  const { at } = await guest.shows(isMagenta);
  assert.ok(Math.abs(at[0] - middle[0]) < 4 && at[1] < middle[1] - 40, "it is above the middle of the world");
  await guest.press("#light");
  await guest.tap(at);
  const [light] = await guest.until(async () => (await server.ctl("lightbulb", "list")).map((each) => [each])[0]);
  assert.ok(Math.hypot(light.x - 300, light.y - 300, light.z - 380) < 15, JSON.stringify(light));
  await server.ctl("clear");

  // Two fingers orbit with any tool, and one does with Move. From straight above, the boid is in the middle.
  const [x, y] = [middle[0] + 60, middle[1] - 100];
  const fingers = [await guest.hold([x, y]), await guest.hold([x + 80, y])];
  for (let down = 20; down <= 180; down += 20)
    for (const [i, finger] of fingers.entries()) await finger.move(x + 80 * i, y + down);
  for (const finger of fingers) await finger.end();
  await guest.shows(isMagenta, middle, 5);
  await guest.press("#move");
  await guest.drag([x, y + 180], [x, y + 40]);
  await guest.shows(isMagenta, at, 15);
  assert.deepEqual(await server.ctl("lightbulb", "list"), []);
});

test("?embed shows only the flock, with the looks of its address, and only an allowed origin may frame it", async (t) => {
  const site = createServer((request, response) =>
    response
      .setHeader("content-type", "text/html")
      .end(
        `<body style="margin:0"><iframe id="stage" style="width:400px;height:400px;border:0" src="${framed}"></iframe>`,
      ),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    site.close();
    site.closeAllConnections();
  });
  // A notebook on plain localhost may frame it in any case.
  const [allowed, stranger] = ["allowed", "stranger"].map((name) => `http://${name}.localhost:${site.address().port}`);
  const server = await Server.startEmpty(t, "--require-token", "--allow-origin", allowed, "--set", "boid.radius=10");
  await place(server, "x,y,vx,vy\n150,450,1,0\n");
  const { token } = await server.ctl("token", "create", "--role", "watch");
  const framed = `${server.address}/main?embed&palette=00ff00&background=ff00ff&shape=circle#${token}`;
  const guest = await open(t, allowed, { size });
  await guest.shows(isGreen, [100, 300], 3);
  assert.ok((await guest.pixels(isMagenta)).count > 150_000);
  assert.equal(await guest.page.frames()[1].evaluate(() => document.body.innerText.trim()), "");

  await guest.visit(stranger);
  await guest.until(() => guest.errors.length);
  assert.match(guest.errors.splice(0).join(), /frame-ancestors/);
  await guest.visit(`${server.address}?embed&look=dark`);
  await guest.sees("#notices", "This flock needs an invite.");
  await guest.sees("#notices", "look must be one of auto, standard, dusk, underwater, not “dark”");
});
