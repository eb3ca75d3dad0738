// One use of an editing tool, from the press to the release.
import type { Thing } from "boids/v1/world";
import type { Scene } from "../flock/scene";
import { between, minus, plus, vec, type Vec, vecOf } from "../flock/space";
import type { Answer, Ask } from "../session/messages";
import type { Session } from "../session/session";
import type { Camera } from "../view/camera";
import { gap, type Pixel } from "../view/projection";
import { aimedPoint, nearestBoid, nearestThing, type Picked, pointLike } from "./picking";
import { type Tool, tools } from "./tools";

export const eraserPixels = 36;
export const pickPixels = { mouse: 24, touch: 32 };
const usualCirclePixels = 40;
const boidsPerDab = 8;
const dabInterval = 50;
/** A quick stroke is thinned to this many requests in each interval. */
const maxDabsAtOnce = 4;
/** A finger changes nothing for this long, in case it is the first of a pinch. */
const pinchWait = 350;
/** If the second finger comes later than that but within this, what the first did is undone. */
const pinchLimit = 2000;
/** A mouse button that is held for this long goes on spawning or erasing without moving. */
const holdWait = 250;

export interface StrokeContext {
  session: Session;
  camera: Camera;
  scene: Scene;
  species: string;
}

export class Stroke {
  isDrag = false;
  /** What was under the pointer at the press, since by the release a predator has flown on. */
  held: Picked | null;
  /** Places that the brush has passed, and that have not been sent. */
  dabs: Pixel[];
  readonly #start: { pixel: Pixel; at: Vec; time: number; edits: number };
  readonly #gesture: string;
  #pixel: Pixel;
  #sentAt = -Infinity;
  #answers: Promise<Answer> | null = null;
  #isMoving = false;
  #removed = new Set<number>();

  constructor(
    readonly tool: Tool,
    private readonly context: StrokeContext,
    pixel: Pixel,
    readonly isTouch: boolean,
    now: number,
  ) {
    const { session, scene, camera } = context;
    const picks = tool === "predator" || (tool === "move" && !session.whyNot("edits"));
    const reach = isTouch ? pickPixels.touch : pickPixels.mouse;
    this.held = picks ? nearestThing(scene, session.replica!, camera, pixel, reach, tools[tool].places) : null;
    this.#start = { pixel, at: aimedPoint(scene, camera, pixel), time: now, edits: session.ownEdits };
    this.#gesture = session.newGesture();
    this.#pixel = pixel;
    this.dabs = this.#isBrush ? [pixel] : [];
  }

  get pixel(): Pixel {
    return this.#pixel;
  }

  get #isBrush(): boolean {
    return this.tool === "spawn" || this.tool === "erase";
  }

  /** Call before the first drag(). A finger that sets off at once means the view, and not whatever is flying past. */
  beginDrag(now: number): void {
    const { replica } = this.context.session;
    const isFlying = this.held && replica!.traitsOf(this.held.thing.kind).moves && !replica!.pace.paused;
    if (this.tool === "move" && this.isTouch && isFlying && now < this.#start.time + pinchWait) this.held = null;
  }

  drag(pixel: Pixel): void {
    // A quick pointer moves in jumps, so the brush covers the whole of each.
    const from = this.#pixel;
    const steps = this.#isBrush ? Math.ceil(gap(from, pixel) / eraserPixels) : 0;
    for (let i = 1; i <= steps; i++)
      this.dabs.push({ x: from.x + ((pixel.x - from.x) * i) / steps, y: from.y + ((pixel.y - from.y) * i) / steps });
    this.#pixel = pixel;
    this.isDrag = true;
  }

  /** Sends what is due while the pointer is down. */
  update(now: number): void {
    const age = now - this.#start.time;
    const waits = this.isTouch ? !this.isDrag || age < pinchWait : !this.isDrag && age < holdWait;
    if (waits || now < this.#sentAt + dabInterval) return;
    this.#sentAt = now;
    if (this.#isBrush && !this.dabs.length && !this.isTouch) this.dabs.push(this.#pixel);
    this.#sendDabs(maxDabsAtOnce);
    if (this.tool !== "move" || !this.draft || this.#isMoving) return;
    this.#isMoving = true;
    void this.#move(this.draft).then(() => (this.#isMoving = false));
  }

  /** The thing that a release would place or move. */
  get draft(): Thing | null {
    const { camera, scene, session } = this.context;
    const { space, projection } = camera;
    const kind = tools[this.tool].places;
    const level = ({ x, y }: Vec): Thing["at"] => ({ x, y });
    const { at, pixel } = this.#start;
    if (this.held && this.tool === "move") return this.isDrag ? this.#moved(this.held) : null;
    if (!kind || (this.held && !this.isDrag)) return null;
    const { solid, twoEnded } = session.replica!.traitsOf(kind);
    if (twoEnded) {
      const end = pointLike(camera, this.#pixel, at);
      const [from, to] = [space.inside(at), space.inside(end)];
      const touches = [0, 0.25, 0.5, 0.75, 1].some((part) => space.contains(between(at, end, part)));
      return this.isDrag && touches && gap(from, to) > 0 ? { id: 0, kind, at: level(from), to: level(to) } : null;
    }
    if (solid) {
      const pixels = this.isDrag ? Math.max(gap(pixel, this.#pixel), 2) : usualCirclePixels;
      return space.contains(at)
        ? { id: 0, kind, at: level(at), radius: pixels / (projection.see(at).scale || camera.scale) }
        : null;
    }
    const aim = aimedPoint(scene, camera, this.#pixel);
    return space.contains(aim) ? { id: 0, kind, at: space.pointAt(aim) } : null;
  }

  /** Null if it asked for nothing at all; otherwise the last answer. */
  release(): Promise<Answer> | null {
    const { draft, held } = this;
    this.#sendDabs(3 * maxDabsAtOnce);
    if (draft?.id) void this.#move(draft);
    else if (draft) void this.#ask({ place: { thing: draft } });
    else if (held && this.tool === "predator" && !this.isDrag) this.#remove(held.thing);
    return this.#answers;
  }

  async abort(now: number): Promise<void> {
    const { session } = this.context;
    if (!this.#answers || now > this.#start.time + pinchLimit) return;
    await this.#answers;
    if (session.ownEdits > this.#start.edits) await session.askQuietly({ undo: {} });
  }

  /** A solid thing slides over the floor, and any other stays as far from the camera as it was. */
  #moved({ thing, grip }: Picked): Thing {
    const { camera, session } = this.context;
    const { space } = camera;
    if (!session.replica!.traitsOf(thing.kind).solid)
      return { ...thing, at: space.pointAt(space.inside(camera.projection.beside(this.#pixel, grip))) };
    const span = thing.to ? minus(vecOf(thing.to), vecOf(thing.at)) : vec();
    const wanted = plus(vecOf(thing.at), minus(pointLike(camera, this.#pixel, grip), grip));
    const { x, y } = space.inside(minus(space.inside(plus(wanted, span)), span));
    return { ...thing, at: { x, y }, to: thing.to && { x: x + span.x, y: y + span.y } };
  }

  #ask(request: Ask): Promise<Answer> {
    return (this.#answers = this.context.session.ask({ ...request, gesture: this.#gesture }));
  }

  #move({ kind, id, at }: Thing): Promise<Answer> {
    return this.#ask({ move: { kind, id, to: at } });
  }

  /** The picture lags, so it still shows a thing that has just been removed. */
  #remove({ kind, id }: Thing): void {
    if (!this.#removed.has(id)) void this.#ask({ remove: { kind, id } });
    this.#removed.add(id);
  }

  /** The part of a drag that is outside the world is left out. */
  #sendDabs(most: number): void {
    const { scene, camera, species } = this.context;
    const all = this.dabs.splice(0);
    const count = Math.min(all.length, most);
    for (let i = 1; i <= count; i++) {
      const pixel = all[Math.floor((all.length * i) / count) - 1];
      const at = aimedPoint(scene, camera, pixel);
      if (this.tool === "erase") this.#erase(pixel, at);
      else if (camera.space.contains(at))
        void this.#ask({ spawn: { count: this.#boidsToSpawn, at: camera.space.pointAt(at), species } });
    }
  }

  /** The server refuses a spawn whole if it passes the players' limit. */
  get #boidsToSpawn(): number {
    const room = this.context.session.replica!.rights.maxBoids - this.context.scene.frame.snapshot.totalBoids;
    return room > 0 ? Math.min(room, boidsPerDab) : boidsPerDab;
  }

  #erase(pixel: Pixel, aim: Vec): void {
    const { scene, camera, session } = this.context;
    const { space, projection } = camera;
    const picked = nearestThing(scene, session.replica!, camera, pixel, eraserPixels);
    if (picked) this.#remove(picked.thing);
    // Each erasure is an event for everyone, so none is sent for empty sky. Of a great flock only a sample is tried.
    const sample = 8192;
    const row = nearestBoid(scene, camera, pixel, eraserPixels, sample);
    const seesAll = scene.frame.snapshot.boidsInView <= Math.min(scene.frame.count, sample);
    if (row === null && (seesAll || !space.contains(aim))) return;
    const at = space.inside(row === null || !space.hasDepth ? aim : projection.beside(pixel, scene.position(row)));
    void this.#ask({
      erase: { at: space.pointAt(at), radius: eraserPixels / (projection.see(at).scale || camera.scale) },
    });
  }
}
