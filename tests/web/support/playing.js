// A guest in a paused, empty world, and a witness who says what the server then has.
import { Client } from "./client.js";
import { Server } from "./server.js";

export const phone = { touch: true, size: [360, 640] };

export const isNear = (point, x, y, reach = 4) => Math.hypot(point.x - x, point.y - y) < reach;

/** `open` is from shareChromium. With `invite`, the guest has an invite with those flags. */
export async function playing(open, t, { invite, ...options } = {}) {
  const server = await Server.startEmpty(t);
  const witness = await Client.join(t, server);
  const guest = await open(t, invite ? await server.invite(...invite) : server.address, options);
  await guest.isIn("main");
  const things = async () => (await witness.ask({ listThings: {} })).things.things;
  const has = (condition) => guest.until(async () => (await things()).find(condition));
  /** It returns once the page knows of the thing. */
  const place = async (thing, drawing) => {
    const [placed] = (await witness.ask({ place: { thing, drawing } })).things.things;
    await heard();
    return placed;
  };
  let visitors = 0;
  /** Events come in order, so a page that counts a new member has had all the earlier ones. */
  const heard = async () => {
    const { welcome } = await Client.join(t, server, { name: `visitor ${++visitors}`, encoding: undefined });
    await guest.sees("#counts", `${welcome.state.members.length} members`);
    await guest.frames();
  };
  return { server, witness, guest, things, has, place, heard, at: (x, y) => guest.pixelOf(x, y) };
}

/** Of a zone's outline. */
export function boundsOf({ zone }) {
  const xy = zone.outline.flatMap((path) => path.xy);
  const [xs, ys] = [0, 1].map((axis) => xy.filter((_, i) => i % 2 === axis));
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return { left, top, right, bottom, width: right - left, height: bottom - top };
}

export const square = (left, top, side) => ({
  xy: [left, top, left + side, top, left + side, top + side, left, top + side],
});
