// All that one member has: its session, its view of the flock, and its tools. The controls read and drive this.
import type { Snapshot } from "boids/v1/protocol";
import type { Painter } from "./draw/painter";
import { CompactDecoder } from "./flock/compact";
import { creaturesIn } from "./flock/creatures";
import { frameOf } from "./flock/frame";
import { History } from "./flock/history";
import { Playback } from "./flock/playback";
import type { Scene } from "./flock/scene";
import { Space } from "./flock/space";
import { OwnCreature } from "./game/own_creature";
import { Pieces } from "./game/pieces";
import { Play } from "./game/play";
import { Steering } from "./game/steering";
import { ToolController } from "./input/tool_controller";
import { ZoneFormer } from "./input/zone_former";
import type { Address } from "./session/address";
import { Feed } from "./session/feed";
import { RuleEdits } from "./session/rule_edits";
import { Session } from "./session/session";
import { Allowance, Budget, maxBoids } from "./view/budget";
import { Camera, type Viewpoint, viewpoints } from "./view/camera";
import { Chase } from "./view/chase";
import { Framing } from "./view/framing";
import { Inspector } from "./view/inspector";
import { type Looks, withSuggestions } from "./view/looks";
import { SharedView } from "./view/shared_view";

/** In CSS pixels. */
const largestPhone = 500 * 1000;

export class Member {
  readonly session: Session;
  readonly rules: RuleEdits;
  readonly inspector: Inspector;
  readonly sharedView: SharedView;
  readonly tools: ToolController;
  readonly zones: ZoneFormer;
  readonly play: Play;
  readonly steering: Steering;
  readonly pieces: Pieces;
  readonly camera = new Camera();
  readonly feed = new Feed(() => this.noteChange());
  history = new History();
  /** The newest, which is a little ahead of the picture. */
  snapshot: Snapshot | null = null;
  /** Whether the picture holds only some of the boids that are in view. */
  isSampled = false;
  /** Whether the controls should be brought up to date. */
  hasChanged = true;
  /** Called when there may be something new to show. */
  wake = (): void => {};
  #decoder = new CompactDecoder();
  #creatureDecoder = new CompactDecoder();
  #own = new OwnCreature();
  #playback = this.#newPlayback();
  #framing = new Framing(this.camera);
  #chase = new Chase(this.camera);
  #budget = new Budget();
  #allowance = new Allowance();
  #isVisible = true;
  #last = { time: 0, wasDrawn: false };
  #wasPlaying = false;

  /** A display only shows the flock, and follows nobody. */
  constructor(
    address: Address,
    name: string,
    readonly looks: Looks,
    private readonly painter: Painter,
    readonly isDisplay: boolean,
  ) {
    const tell = (text: string): void => this.feed.tell(text, false);
    this.session = new Session(address, name, {
      welcome: () => this.#startAnew(),
      event: (event) => {
        this.feed.add(event, Date.now());
        this.play.noteEvent(event, performance.now());
      },
      snapshot: (snapshot) => this.#take(snapshot),
      tell: (text, isRefusal) => this.feed.tell(text, isRefusal),
      change: () => this.noteChange(),
    });
    this.rules = new RuleEdits(this.session, () => this.noteChange());
    this.inspector = new Inspector(this.session, tell);
    this.sharedView = new SharedView(this.session, this.camera, this.inspector, () => this.startOver());
    this.tools = new ToolController(this.session, this.camera, this.inspector, tell);
    this.zones = new ZoneFormer(this.tools, this.feed, () => this.chooseViewpoint("above"));
    this.play = new Play(this.session, isDisplay);
    this.steering = new Steering(this.session, this.camera);
    this.pieces = new Pieces(this.session, this.camera, this.play);
    this.session.setInput({ view: { budget: maxBoids.canvas } });
  }

  noteChange(): void {
    this.hasChanged = true;
    this.wake();
  }

  enter(address: Address): void {
    this.history = new History();
    this.snapshot = null;
    this.feed.clear();
    this.sharedView.forget();
    this.startOver();
    this.session.enter(address);
  }

  signOut(): void {
    this.session.signOut();
    this.enter({ ...this.session.address, session: "", code: "" });
  }

  /** Back to the view that the scenario suggests. */
  startOver(): void {
    this.sharedView.lookAway();
    this.inspector.drop();
    this.#framing.startOver();
  }

  chooseViewpoint(viewpoint: Viewpoint): void {
    this.sharedView.lookAway();
    if (viewpoint !== "ride") this.inspector.drop();
    this.camera.choose(viewpoint);
  }

  /** Shows the whole world; or if it does already, the view that the scenario suggests. */
  fit(): void {
    const { camera, at, zoom, yaw } = this.camera.outlook;
    if (camera === "orbit" && !at && zoom === 1 && yaw === viewpoints.orbit[0]) this.startOver();
    else this.chooseViewpoint("orbit");
  }

  setVisible(isVisible: boolean): void {
    if (isVisible === this.#isVisible) return;
    this.#isVisible = isVisible;
    this.#last.wasDrawn = false;
    if (isVisible) {
      // What it has is old by now. It asks for the present, since a paused world may not have noticed the absence.
      this.#playback = this.#newPlayback();
      this.session.askForKeyframe();
    }
    this.session.setVisible(isVisible);
  }

  /** The stage's size is in CSS pixels. False if there was nothing new to draw. */
  drawFrame(now: number, width: number, height: number): boolean {
    const { session, camera, inspector, sharedView, tools, painter, play } = this;
    const { replica } = session;
    const elapsed = now - this.#last.time;
    const { wasDrawn } = this.#last;
    this.#last = { time: now, wasDrawn: false };
    if (!replica || session.barrier || !width || !height) return false;
    const looks = withSuggestions(this.looks, replica);
    const isPlaying = play.player !== undefined;
    if (isPlaying !== this.#wasPlaying) this.startOver();
    this.#wasPlaying = isPlaying;
    Object.assign(camera, { width, height, mayTurn: play.fillsScreen && !play.steers && !this.isDisplay });
    if (this.#framing.place(replica, looks.camera, this.looks.camera !== "auto", isPlaying)) inspector.drop();
    if (!this.isDisplay && !isPlaying) sharedView.update(now, elapsed);
    this.#own.update(camera.space, now, elapsed);
    if (isPlaying) this.#chase.follow(this.#own.shown?.at, elapsed);
    const scene = this.#playback.sceneAt(now, camera.space);
    if (scene) {
      this.#framing.follow(scene, replica.layout.boidRadius, inspector.shown?.id ?? sharedView.ridden);
      inspector.update(scene, camera);
      if (!isPlaying) this.steering.letGo();
      const selected = tools.selection.thing;
      if (play.fillsScreen) this.steering.aim();
      else tools.update(scene, now);
      // The page was updated before the selection, so its box would lag. It does not follow what flies.
      if (selected && selected !== tools.selection.thing && replica.things.has(selected.id)) this.noteChange();
      const { previews } = play.fillsScreen ? this.pieces : tools;
      this.#last.wasDrawn = painter.paint({
        scene,
        replica,
        camera,
        looks,
        inspector,
        previews,
        selection: play.fillsScreen ? null : tools.selectionMarks,
        showsGathering: !play.fillsScreen && tools.showsGathering,
        isDisplay: this.isDisplay,
        game: { play, own: this.#own.shown, now },
      });
      if (wasDrawn && !replica.pace.paused) this.#budget.noteFrame(elapsed, scene.frame.count);
    }
    this.#askForView(scene, now);
    return this.#last.wasDrawn;
  }

  #askForView(scene: Scene | null, now: number): void {
    const { session, camera, painter } = this;
    const { game, players } = session.replica!;
    const pixels = camera.width * camera.height;
    const view = {
      ...camera.view,
      budget: this.#budget.boids(maxBoids[painter.hasWebGl ? "webgl" : "canvas"], pixels),
    };
    // A scripted camera may cut to any place at any time.
    if (camera.isDirected && (this.snapshot?.totalBoids ?? 0) <= view.budget) view.min = view.max = undefined;
    if (game && pixels < largestPhone) {
      const allowed = this.#allowance.boids(players.size, session.bytesOfTraffic, scene?.frame.count ?? 0, now);
      view.budget = Math.min(view.budget, allowed);
      view.pixelsPerUnit /= 2; // A place that is off by half a pixel mostly takes one byte.
    }
    session.setInput({ view });
  }

  #newPlayback(): Playback {
    return new Playback((frame) => this.#decoder.recycle(frame));
  }

  /** Each connection has a stream of its own, and may be to a server with another clock. */
  #startAnew(): void {
    this.#decoder = new CompactDecoder();
    this.#creatureDecoder = new CompactDecoder();
    this.play.startAnew();
    this.#playback = this.#newPlayback();
  }

  #take(snapshot: Snapshot): void {
    const picture = this.#decoder.decode(snapshot.compact!);
    const creatures = snapshot.compactCreatures && this.#creatureDecoder.decode(snapshot.compactCreatures);
    const { play } = this;
    const seconds = play.secondsLeft;
    this.snapshot = snapshot;
    this.history.add(snapshot);
    play.noteSnapshot(snapshot);
    this.hasChanged ||= seconds !== play.secondsLeft;
    this.wake();
    if (picture === "corrupt" || creatures === "corrupt") {
      console.error("A snapshot failed its check.");
      this.session.askForKeyframe();
    } else if (picture !== "waiting") {
      this.isSampled = picture.count < snapshot.boidsInView;
      const frame = frameOf(snapshot, picture);
      if (typeof creatures === "object")
        frame.creatures = creaturesIn(new Space(this.session.replica!.layout), frameOf(snapshot, creatures));
      this.#playback.add(frame, performance.now());
      this.#own.add(frame, play.player?.id, performance.now());
    }
  }
}
