// Draws a scene on three canvases: what stands still, the boids, and what is above them.
import type { Scene } from "../flock/scene";
import type { Preview, SelectionMarks } from "../input/tool_controller";
import type { Replica } from "../session/replica";
import { isSwitchedOff } from "../session/zones";
import type { Camera } from "../view/camera";
import type { Inspector } from "../view/inspector";
import type { Looks } from "../view/looks";
import type { Projection } from "../view/projection";
import { drawCanvasFlock } from "./canvas_flock";
import { flockStyle, inkFor } from "./colours";
import { drawCreatures, type GameMarks } from "./creatures";
import { GlFlock } from "./gl_flock";
import { drawBorder } from "./ground";
import { InspectionPainter } from "./inspection";
import { drawCursors, drawMovers, drawPreviews, drawSelection } from "./marks";
import { Pen } from "./pen";
import { drawSky } from "./sky";
import { drawZoneLabels, drawThing } from "./things";

interface Contents {
  scene: Scene;
  replica: Replica;
  camera: Camera;
  looks: Looks;
  inspector: Inspector;
  previews: Preview[];
  selection: SelectionMarks | null;
  /** Whether gathering zones show. Otherwise the boids alone make the shape. */
  showsGathering: boolean;
  isDisplay: boolean;
  game: GameMarks;
}

/** Says whether what a canvas was drawn from is still the same. */
class Sources {
  #last: unknown[] = [];

  haveChanged(...now: unknown[]): boolean {
    const last = this.#last;
    this.#last = now;
    return now.length !== last.length || now.some((each, i) => each !== last[i]);
  }
}

function fit(canvas: HTMLCanvasElement, { width, height }: Projection, density: number): void {
  const [across, down] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
}

function blankPen(canvas: HTMLCanvasElement, projection: Projection, density: number): Pen {
  fit(canvas, projection, density);
  const context = canvas.getContext("2d")!;
  context.setTransform(density, 0, 0, density, 0, 0);
  context.clearRect(0, 0, projection.width, projection.height);
  return new Pen(context, projection);
}

export class Painter {
  #gl: GlFlock | null = null;
  #still = new Sources();
  #moving = new Sources();
  #inspection = new InspectionPainter();

  constructor(private readonly canvases: Record<"ground" | "flock" | "marks", HTMLCanvasElement>) {
    const { ground, flock, marks } = canvases;
    const use = (gl: GlFlock | null): void => {
      this.#gl = gl;
      flock.hidden = !gl;
    };
    // A phone takes the context away when it is short of memory. The plain canvas stands in until it is back.
    flock.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      use(null);
    });
    flock.addEventListener("webglcontextrestored", () => use(GlFlock.on(flock)));
    ground.addEventListener("contextrestored", () => (this.#still = new Sources()));
    marks.addEventListener("contextrestored", () => (this.#moving = new Sources()));
    use(GlFlock.on(flock));
  }

  get hasWebGl(): boolean {
    return this.#gl !== null;
  }

  /** False if nothing has changed since the last time. */
  paint(contents: Contents): boolean {
    const { scene, replica, camera, looks, inspector, previews, selection, showsGathering } = contents;
    const { projection } = camera;
    const density = Math.min(devicePixelRatio, 2);
    const view = [JSON.stringify([projection, looks]), density, replica.layout, replica.owners];
    const things = [...replica.things.values()].filter(({ zone }) => showsGathering || zone?.does !== "DOES_GATHER");
    const switches = things.map(({ zone }) => zone && isSwitchedOff(replica, zone));
    if (this.#still.haveChanged(...view, ...things, ...switches, showsGathering)) {
      const pen = blankPen(this.canvases.ground, projection, density);
      drawSky(pen, looks, scene.space.hasDepth);
      // Lines would spoil the scenery, but they help whoever places things in it.
      const isScenery = scene.space.hasDepth && looks.look !== "standard" && !showsGathering;
      if (looks.border && !isScenery) drawBorder(pen, scene.space, replica.layout, looks);
      if (looks.things) for (const thing of things) drawThing(pen, { space: scene.space, replica, looks }, thing);
    }
    const marks = [
      JSON.stringify([selection, contents.game.own]),
      ...previews.map((each) => ("thing" in each ? each.thing : each.pixel)),
    ];
    if (!this.#moving.haveChanged(...view, ...things, ...marks, scene, inspector.shown, this.#gl)) return false;
    this.#paintMoving(contents, projection, density);
    return true;
  }

  #paintMoving(
    { scene, replica, camera, looks, inspector, previews, selection, isDisplay, game }: Contents,
    projection: Projection,
    density: number,
  ): void {
    const style = flockStyle(replica, looks, scene.frame);
    const pen = blankPen(this.canvases.marks, projection, density);
    if (this.#gl) {
      const distance = projection.distanceOf(camera.target);
      const depth = scene.space.hasDepth ? { distance, reach: camera.subjectRadius } : null;
      fit(this.canvases.flock, projection, density);
      this.#gl.draw(scene, { projection, style, depth });
    } else {
      drawCanvasFlock(pen.context, scene, projection, style);
    }
    if (looks.things) drawZoneLabels(pen, scene, replica);
    if (looks.predators) drawMovers(pen, scene, replica, style, looks);
    if (replica.game) drawCreatures(pen, scene, replica, game);
    const inspected = inspector.positionIn(scene);
    if (inspected) this.#inspection.draw(pen, scene, inspector.shown!, inspected, style.radius, inkFor(looks));
    if (game.play.phase !== "results") drawCursors(pen, scene, replica, looks, isDisplay);
    drawPreviews(pen, scene, replica, previews, looks);
    if (selection) drawSelection(pen, selection, looks);
  }
}
