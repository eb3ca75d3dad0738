// Lines, rings and discs on a canvas, in pixels or in the world.
import type { Vec } from "../flock/space";
import type { Pixel, Projection } from "../view/projection";
import { faded, palette } from "./colours";

interface Ink {
  line: string;
  width?: number;
  dashes?: number[];
  fill?: string;
}

export const fontOf = (pixels: number): string => `600 ${pixels}px system-ui, sans-serif`;

export class Pen {
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly projection: Projection,
  ) {}

  stroke(colour: string, width: number, path: (context: CanvasPath) => void): void {
    const { context } = this;
    context.beginPath();
    path(context);
    Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
    context.stroke();
  }

  fill(colour: string | CanvasGradient, path: (context: CanvasPath) => void): void {
    const { context } = this;
    context.beginPath();
    path(context);
    context.fillStyle = colour;
    context.fill();
  }

  line(from: Pixel, to: Pixel, colour: string, width = 1): void {
    this.stroke(colour, width, (path) => {
      path.moveTo(from.x, from.y);
      path.lineTo(to.x, to.y);
    });
  }

  polygon(corners: Pixel[], colour: string): void {
    this.fill(colour, (path) => corners.forEach(({ x, y }) => path.lineTo(x, y)));
  }

  ring({ x, y }: Pixel, radius: number, colour: string, width = 1.5): void {
    this.stroke(colour, width, (path) => path.arc(x, y, radius, 0, 2 * Math.PI));
  }

  disc({ x, y }: Pixel, radius: number, colour: string | CanvasGradient): void {
    this.fill(colour, (path) => path.arc(x, y, radius, 0, 2 * Math.PI));
  }

  glow(at: Pixel, radius: number, colour: string, opacity: number): void {
    if (!Number.isFinite(at.x + at.y + radius)) return;
    const gradient = this.context.createRadialGradient(at.x, at.y, 0, at.x, at.y, radius);
    for (const [stop, part] of [
      [0, 1],
      [0.35, 0.3],
      [1, 0],
    ])
      gradient.addColorStop(stop, faded(colour, opacity * part));
    this.disc(at, radius, gradient);
  }

  /** With a dark rim, so that it can be read over boids. `at` is at half its height. */
  label(text: string, { x, y }: Pixel, colour: string, textAlign: CanvasTextAlign = "left", size = 14): void {
    const { context } = this;
    Object.assign(context, { font: fontOf(size), textAlign, textBaseline: "middle" });
    Object.assign(context, {
      fillStyle: colour,
      strokeStyle: faded(palette.outside, 0.85),
      lineWidth: size / 4,
      lineJoin: "round",
    });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  /** Of pixels. One within another is a hole. */
  outline(loops: Pixel[][], { line, width = 1, dashes = [], fill }: Ink): void {
    const { context } = this;
    context.beginPath();
    for (const loop of loops) {
      loop.forEach(({ x, y }, i) => (i ? context.lineTo(x, y) : context.moveTo(x, y)));
      if (loop.length) context.lineTo(loop[0].x, loop[0].y);
    }
    Object.assign(context, {
      fillStyle: fill,
      strokeStyle: line,
      lineWidth: width,
      lineCap: "butt",
      lineJoin: "bevel",
    });
    if (fill) context.fill("evenodd");
    context.setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  /** The same, of points in the world. */
  loops(loops: Vec[][], ink: Ink): void {
    this.outline(
      loops.map((loop) => this.projection.loop(loop)),
      ink,
    );
  }

  /** Through points of the world, of which some may be behind the eye. */
  polyline(points: Vec[], colour: string, width = 1): void {
    this.stroke(colour, width, (path) =>
      points.slice(1).forEach((end, i) => {
        const [a, b] = this.projection.segment(points[i], end) ?? [];
        if (!a || !b) return;
        path.moveTo(a.x, a.y);
        path.lineTo(b.x, b.y);
      }),
    );
  }
}
