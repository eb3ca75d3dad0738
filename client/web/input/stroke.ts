// One use of an editing tool, from the press to the release.
import type { Thing } from "boids/v1/world";
import { Figure } from "../flock/figure";
import type { Scene } from "../flock/scene";
import type { Vec } from "../flock/space";
import type { Answer, Ask } from "../session/messages";
import type { Session } from "../session/session";
import type { Does } from "../session/zones";
import type { Camera } from "../view/camera";
import { gap, type Pixel } from "../view/projection";
import { bodyHandle, changed, type Handle, handleAt } from "./handles";
import { aimedPoint, levelPoint, nearestBoid, nearestThing } from "./picking";
import type { Change, Selection } from "./selection";
import { Sketch } from "./sketch";
import { type Tool, tools } from "./tools";

export const eraserPixels = 36;
export const pickPixels = { mouse: 24, touch: 32 };
const usualCirclePixels = 40;
/** The radius of a zone that a click places, as a share of the picture's shorter side. */
const usualDiscShare = 0.1;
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
  does: Does;
  selection: Selection;
}

export class Stroke {
  isDrag = false;
  /** What was under the pointer at the press, since by the release a predator has flown on. */
  held: Thing | null = null;
  /** The line of a wall or a zone. */
  readonly sketch: Sketch | null;
  /** Places that the brush has passed, and that have not been sent. */
  dabs: Pixel[];
  readonly #start: { pixel: Pixel; at: Vec; time: number; edits: number };
  readonly #gesture: string;
  /** By which the held thing is dragged, and what that has made of it so far. */
  #handle: Handle | null = null;
  #edit: { change: Change; thing: Thing } | null = null;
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
    if (tool === "predator" || tool === "move") this.#grab(pixel);
    const at =
      tool === "zone"
        ? levelPoint(camera, pixel, { ...camera.target, z: camera.space.centre.z })
        : aimedPoint(scene, camera, pixel);
    this.sketch = tool === "wall" || tool === "zone" ? new Sketch(camera, at) : null;
    this.#start = { pixel, at, time: now, edits: session.ownEdits };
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
    const { session } = this.context;
    const isFlying = this.held && session.replica!.traitsOf(this.held.kind).moves && !session.replica!.pace.paused;
    const isHasty = this.isTouch && isFlying && now < this.#start.time + pinchWait;
    if (this.tool === "move" && (isHasty || session.whyNot("edits"))) this.held = null;
  }

  drag(pixel: Pixel): void {
    // A quick pointer moves in jumps, so the brush covers the whole of each.
    const from = this.#pixel;
    const steps = this.#isBrush ? Math.ceil(gap(from, pixel) / eraserPixels) : 0;
    for (let i = 1; i <= steps; i++)
      this.dabs.push({ x: from.x + ((pixel.x - from.x) * i) / steps, y: from.y + ((pixel.y - from.y) * i) / steps });
    this.#pixel = pixel;
    this.isDrag = true;
    this.sketch?.extend(pixel);
    if (this.tool !== "move" || !this.held) return;
    const change = this.#handle!.pull(this.#start.pixel, pixel);
    this.#edit = { change, thing: changed(this.held, change) };
  }

  /** Sends what is due while the pointer is down. */
  update(now: number): void {
    const age = now - this.#start.time;
    const waits = this.isTouch ? !this.isDrag || age < pinchWait : !this.isDrag && age < holdWait;
    if (waits || now < this.#sentAt + dabInterval) return;
    this.#sentAt = now;
    if (this.#isBrush && !this.dabs.length && !this.isTouch) this.dabs.push(this.#pixel);
    this.#sendDabs(maxDabsAtOnce);
    if (!this.#edit || this.#isMoving || Figure.of(this.held!).isDrawn) return;
    this.#isMoving = true;
    void this.#move(this.#edit.change).then(() => (this.#isMoving = false));
  }

  /** The thing that a release would place or move. */
  get draft(): Thing | null {
    const { camera, scene, session, does } = this.context;
    const { space, projection } = camera;
    const { sketch, isDrag } = this;
    const kind = tools[this.tool].places;
    const level = ({ x, y }: Vec): Thing["at"] => ({ x, y });
    const { at, pixel } = this.#start;
    if (!kind || (this.held && !isDrag)) return this.#edit?.thing ?? null;
    const { solid, twoEnded } = session.replica!.traitsOf(kind);
    const zone = kind === "KIND_ZONE" ? { name: "", does, species: "", outline: [], team: 0 } : undefined;
    if (sketch && (isDrag || twoEnded)) {
      const shape = zone ? { zone: { ...zone, outline: sketch.outline } } : sketch.wall;
      return shape && sketch.touchesWorld ? { id: 0, kind, ...shape } : null;
    }
    if (solid || zone) {
      const usual = zone ? usualDiscShare * Math.min(camera.width, camera.height) : usualCirclePixels;
      const radius =
        (isDrag ? Math.max(gap(pixel, this.#pixel), 2) : usual) / (projection.see(at).scale || camera.scale);
      return space.contains(at) ? { id: 0, kind, at: level(at), radius, zone } : null;
    }
    const aim = aimedPoint(scene, camera, this.#pixel);
    return space.contains(aim) ? { id: 0, kind, at: space.pointAt(aim) } : null;
  }

  /** Null if it asked for nothing at all; otherwise the last answer. */
  release(): Promise<Answer> | null {
    const { draft, held } = this;
    this.#sendDabs(3 * maxDabsAtOnce);
    if (this.#edit) void this.#move(this.#edit.change);
    else if (draft?.zone && this.isDrag && !this.sketch!.hasInside) return null;
    else if (draft) void this.#ask({ place: { thing: draft } });
    else if (held && this.tool === "predator" && !this.isDrag) this.#remove(held);
    return this.#answers;
  }

  async abort(now: number): Promise<void> {
    const { session } = this.context;
    if (!this.#answers || now > this.#start.time + pinchLimit) return;
    await this.#answers;
    if (session.ownEdits > this.#start.edits) await session.askQuietly({ undo: {} });
  }

  /** A handle of the selected thing comes first. */
  #grab(pixel: Pixel): void {
    const { session, scene, camera, selection } = this.context;
    const replica = session.replica!;
    const reach = this.isTouch ? pickPixels.touch : pickPixels.mouse;
    const selected = this.tool === "move" ? selection.thing : null;
    [this.held, this.#handle] = [selected, selected && handleAt(selected, replica, camera, pixel, 0.75 * reach)];
    if (this.#handle) return;
    const picked = nearestThing(scene, replica, camera, pixel, reach, { only: tools[this.tool].places });
    [this.held, this.#handle] = [picked && picked.thing, picked && bodyHandle(picked, replica, camera)];
  }

  #ask(request: Ask): Promise<Answer> {
    return (this.#answers = this.context.session.ask({ ...request, gesture: this.#gesture }));
  }

  #move(change: Change): Promise<Answer> {
    return this.#ask({ move: { kind: this.held!.kind, id: this.held!.id, ...change } });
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
    const picked = nearestThing(scene, session.replica!, camera, pixel, eraserPixels, { byEdge: true });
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
