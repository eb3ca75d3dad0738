// What the chosen tool does with a gesture.
import type { Cursor, Leader, Member, Thing } from "boids/v1/world";
import type { Body, Scene } from "../flock/scene";
import type { Sent } from "../session/messages";
import type { Session } from "../session/session";
import type { Does } from "../session/zones";
import type { Camera } from "../view/camera";
import type { Inspector } from "../view/inspector";
import { gap, type Pixel } from "../view/projection";
import type { GestureListener } from "./gestures";
import { frameOf, handlesOf } from "./handles";
import { aimedPoint, nearestBoid, nearestThing } from "./picking";
import { Selection } from "./selection";
import { eraserPixels, pickPixels, Stroke, type StrokeContext } from "./stroke";
import { hintOf, type Tool, tools } from "./tools";

/** Something faint, until a snapshot shows the real thing; or a brush. */
export type Preview = { thing: Thing } | { pixel: Pixel; radius: number };

export interface SelectionMarks {
  frame: Pixel[];
  handles: Pixel[];
}

/** From a reply until the picture has caught up with it. */
export const previewMs = 150;
const cursorModes: Partial<Record<Tool, Cursor["mode"]>> = { scare: "MODE_SCARE", lure: "MODE_LURE" };

export class ToolController implements GestureListener, StrokeContext {
  /** Whose boids to spawn. Empty: some of each. */
  species = "";
  /** What a new zone does. */
  does: Does = "DOES_GATHER";
  /** It outlasts a change of tool, but only Move and Zone show it. */
  readonly selection: Selection;
  #scene: Scene | null = null;
  /** The session and the epoch. In another, the same id may be another thing's. */
  #world = "";
  #chosen: Tool = "spawn";
  #stroke: Stroke | null = null;
  #pointer: Pixel | null = null;
  /** The leader that this member pilots, and where that last pointed. It goes there after a finger lifts. */
  #leader = 0;
  #lastCursor: Sent<Cursor> | undefined;
  #isTakingLeader = false;
  #placed = new Set<Thing>();

  constructor(
    readonly session: Session,
    readonly camera: Camera,
    private readonly inspector: Inspector,
    private readonly tell: (text: string) => void,
  ) {
    this.selection = new Selection(session);
  }

  /** As last drawn. A stroke starts only once there is one. */
  get scene(): Scene {
    return this.#scene!;
  }

  /** While a lock bars the chosen tool, Scare stands in for it, or else Move. */
  get tool(): Tool {
    return ([this.#chosen, "scare", "move"] as const).find((tool) => !this.whyNot(tool))!;
  }

  /** Move is never barred, since it also looks around. */
  whyNot(tool: Tool): string {
    const { needs } = tools[tool];
    return needs && tool !== "move" ? (this.session.replica?.whyNot(needs) ?? "") : "";
  }

  hintFor(tool: Tool): string {
    const onlyLooks = tool === "move" && this.session.replica?.whyNot("edits");
    return onlyLooks ? "Drag to look around. Pinch or scroll to zoom." : hintOf(tool);
  }

  choose(tool: Tool): void {
    this.tell(this.whyNot(tool) || this.hintFor(tool));
    if (this.whyNot(tool)) return;
    this.#chosen = tool;
    this.#stroke = null;
    this.#leader = 0;
  }

  get previews(): Preview[] {
    const stroke = this.#stroke;
    const things = [...this.#placed, stroke?.draft ?? []].flat().map((thing) => ({ thing }));
    const dabs = stroke?.dabs.map((pixel) => ({ pixel, radius: 8 })) ?? [];
    return [
      ...things,
      ...dabs,
      ...(this.tool === "erase" && this.#pointer ? [{ pixel: this.#pointer, radius: eraserPixels }] : []),
    ];
  }

  /** The selected thing, if the tool shows it. */
  get selected(): Thing | null {
    return this.tool === "move" || this.tool === "zone" ? this.selection.thing : null;
  }

  get isDraggingThing(): boolean {
    return Boolean(this.#stroke?.isDrag && this.#stroke.held);
  }

  /** Not merely because Move stands in for a barred tool, or a watcher would always see them. */
  get showsGathering(): boolean {
    return this.selected?.zone !== undefined || this.tool === "zone" || this.#chosen === "move";
  }

  /** They go with the preview while the thing is dragged. */
  get selectionMarks(): SelectionMarks | null {
    const { selected, camera, session } = this;
    if (!selected) return null;
    const drafts = [...this.#placed, this.isDraggingThing ? this.#stroke!.draft : null].reverse();
    const thing = drafts.find((each) => each?.id === selected.id) ?? selected;
    const { projection } = camera;
    const handles = this.tool === "move" && !session.whyNot("edits") ? handlesOf(thing, session.replica!, camera) : [];
    return {
      frame: projection.loop(frameOf(thing, session.replica!, camera)),
      handles: handles.map(({ at }) => projection.see(at)).filter((each) => each.scale),
    };
  }

  update(scene: Scene, now: number): void {
    this.#scene = scene;
    const world = `${this.session.replica!.session} ${scene.frame.snapshot.epoch}`;
    if (world !== this.#world) this.selection.choose(null);
    if (world !== this.#world && this.#stroke?.held) this.#stroke = null;
    this.#world = world;
    this.selection.update(scene);
    if (!this.session.replica!.speciesNames.includes(this.species)) this.species = "";
    if (this.#stroke?.tool !== this.tool) this.#stroke = null;
    if (this.tool !== "pilot" || !(scene.leaders.length || this.#isTakingLeader)) this.#leader = 0;
    if (this.#isAnothers(this.#leader)) this.#leader = 0;
    this.#stroke?.update(now);
    const aim = this.#pointer && aimedPoint(scene, this.camera, this.#pointer);
    const at =
      aim && scene.space.contains(aim) ? scene.space.pointAt(aim) : this.#leader ? this.#lastCursor?.at : undefined;
    this.#lastCursor = at && { at, mode: cursorModes[this.tool], leader: this.#leader };
    this.session.setInput({ cursor: this.#lastCursor });
  }

  press(pixel: Pixel, isTouch: boolean): void {
    if (this.#scene && this.session.replica)
      this.#stroke = new Stroke(this.tool, this, pixel, isTouch, performance.now());
  }

  drag(pixel: Pixel): void {
    const stroke = this.#stroke;
    if (!stroke) return;
    if (!stroke.isDrag) stroke.beginDrag(performance.now());
    if (stroke.tool === "move" && stroke.held && !stroke.isDrag) this.selection.choose(stroke.held);
    if (stroke.tool === "inspect" || (stroke.tool === "move" && !stroke.held))
      this.look({ x: pixel.x - stroke.pixel.x, y: pixel.y - stroke.pixel.y }, false);
    if (stroke.tool === "pilot" && !stroke.isDrag && !this.#leader) void this.#takeLeader(stroke.pixel, false);
    stroke.drag(pixel);
  }

  release(): void {
    const stroke = this.#stroke;
    if (!stroke) return;
    this.#stroke = null;
    const { draft, tool, pixel, isDrag } = stroke;
    const answered = stroke.release();
    if (draft && answered) this.#placed.add(draft);
    if (tool === "zone") void answered?.then(({ things }) => things && this.selection.choose(things.things[0]));
    void answered?.then(() => {
      if (!draft) return;
      // What stands still is in the replica by now. What flies has yet to show in the playback.
      if (this.session.replica?.traitsOf(draft.kind).moves) setTimeout(() => this.#placed.delete(draft), previewMs);
      else this.#placed.delete(draft);
    });
    if (!isDrag && tool === "move") {
      this.selection.choose(stroke.held);
    } else if (!isDrag && tool === "pilot") {
      if (this.#leader) this.#leader = 0;
      else void this.#takeLeader(pixel, true);
    } else if (!isDrag && tool === "inspect") {
      const row = nearestBoid(this.scene, this.camera, pixel, 2 * pickPixels.mouse);
      if (row === null) this.inspector.drop();
      else this.inspector.pick(this.scene.id(row));
    } else if (!answered && (tool === "spawn" || tools[tool].places)) {
      this.tell(tool === "wall" && !isDrag ? tools.wall.hint : draft ? this.#noInside : this.#outside);
    }
  }

  abort(): void {
    void this.#stroke?.abort(performance.now());
    this.#stroke = null;
  }

  point(pixel: Pixel | null): void {
    this.#pointer = pixel;
  }

  secondaryTap(pixel: Pixel): void {
    const { replica } = this.session;
    const picked = this.#scene && replica && nearestThing(this.#scene, replica, this.camera, pixel, pickPixels.mouse);
    if (picked) void this.session.ask({ remove: { kind: picked.thing.kind, id: picked.thing.id } });
  }

  look(pixels: Pixel, pans: boolean): void {
    // One can orbit a boid and still follow it.
    if (pans || !this.camera.space.hasDepth) this.inspector.follows = false;
    if (pans) this.camera.pan(pixels);
    else this.camera.drag(pixels);
  }

  zoom(factor: number, pixel: Pixel): void {
    this.camera.zoomBy(factor, pixel);
  }

  get #noInside(): string {
    return `A line has no inside. Draw round a shape${this.camera.space.hasDepth ? ", as seen from above" : ""}.`;
  }

  get #outside(): string {
    return `That is outside the world, which ${this.camera.space.hasDepth ? "stands on the grid" : "is the lighter part of the sky"}.`;
  }

  /** If it is, this member is told whose. */
  #isAnothers(leader: number | undefined): boolean {
    const pilot = this.#otherPilotOf(this.scene.leaders.find(({ message }) => message.id === leader)?.message);
    if (pilot) this.tell(`${pilot.name} pilots that leader.`);
    return pilot !== undefined;
  }

  #otherPilotOf(leader: Leader | undefined): Member | undefined {
    const { members, you } = this.session.replica!;
    return leader && leader.pilot !== you.id ? members.get(leader.pilot) : undefined;
  }

  /** The nearest free one, or a new one if there is none. After a tap, no finger is left to say where it should go. */
  async #takeLeader(pixel: Pixel, isTap: boolean): Promise<void> {
    const { scene, camera, session } = this;
    const aim = aimedPoint(scene, camera, pixel);
    const at = scene.space.pointAt(scene.space.inside(aim));
    if (isTap && !scene.space.contains(aim)) return this.tell(this.#outside);
    const gapOf = (each: Body<Leader>): number => gap(camera.projection.see(each.at), pixel);
    const leaders = [...scene.leaders].sort((a, b) => gapOf(a) - gapOf(b)).map((each) => each.message);
    const isTaken = this.#isAnothers(leaders.at(0)?.id);
    let leader: { id: number } | undefined = leaders.find((each) => !this.#otherPilotOf(each));
    if (!leader && session.replica!.whyNot("edits"))
      return isTaken ? undefined : this.tell("There is no leader to pilot, and the edits are locked.");
    if (!leader && !this.#isTakingLeader) {
      this.#isTakingLeader = true;
      leader = (await session.ask({ place: { thing: { kind: "KIND_LEADER", at } } })).things?.things[0];
      setTimeout(() => (this.#isTakingLeader = false), 1000); // By then the picture shows it.
    }
    if (!leader) return;
    this.#leader = leader.id;
    this.#lastCursor = { at };
  }
}
