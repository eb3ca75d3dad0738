// Lines, rings and discs on a canvas, in pixels or in the world.
import { plus, vec, type Vec } from "../flock/space";
import type { Pixel, Projection } from "../view/projection";
import { faded } from "./colours";

export class Pen {
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly projection: Projection,
  ) {}

  stroke(colour: string, width: number, path: (context: CanvasPath) => void): void {
    const { context } = this;
    context.beginPath();
    path(context);
    Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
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

/** The rim of all that is within a radius of a level line. It ends where it starts. */
export function rimOf(from: Vec, to: Vec, radius: number, steps = 12): Vec[] {
  const turn = Math.atan2(to.y - from.y, to.x - from.x);
  const half = (centre: Vec, start: number): Vec[] =>
    Array.from({ length: steps + 1 }, (_, i) => {
      const angle = start + (i * Math.PI) / steps;
      return plus(centre, vec(Math.cos(angle), Math.sin(angle)), radius);
    });
  const rim = [...half(to, turn - Math.PI / 2), ...half(from, turn + Math.PI / 2)];
  return [...rim, rim[0]];
}
