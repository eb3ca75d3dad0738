// What is behind everything: a background, or in depth the scenery of the dusk and underwater looks.
import shared from "../../shared.json";
import { clamp, dot, plus, unit, vec, type Vec } from "../flock/space";
import type { Looks } from "../view/looks";
import { faded, mixed, palette, rgbOf } from "./colours";
import type { Pen } from "./pen";

type Sky = typeof shared.brightSky;
/** A colour at an elevation, which is given as its sine. */
type Stop = [number, string];

const azimuthOf = (way: Vec): number => Math.atan2(way.x, -way.y);

function drawBackground(pen: Pen, sky: Sky): void {
  const { context } = pen;
  const { width, height } = pen.projection;
  const [top, middle, bottom] = sky.gradient.map(rgbOf);
  const gradient = context.createLinearGradient(0, 0, 0, height);
  // The three colours are the control points of a quadratic curve.
  for (let y = 0; y <= 1; y += 0.125)
    gradient.addColorStop(y, `rgb(${mixed(mixed(top, middle, y), mixed(middle, bottom, y), y).join(" ")})`);
  context.fillStyle = gradient;
  context.fillRect(0, 0, width, height);
  for (const { centre, radii, colour, opacity } of sky.glows) {
    context.save();
    context.transform(radii[0] * width, 0, 0, radii[1] * height, centre[0] * width, centre[1] * height);
    const glow = context.createRadialGradient(0, 0, 0, 0, 0, 2);
    for (let stop = 0; stop <= 1; stop += 0.125)
      glow.addColorStop(stop, faded(colour, opacity * (1 - stop ** 4) * Math.exp(-4 * stop ** 2)));
    pen.disc({ x: 0, y: 0 }, 2, glow);
    context.restore();
  }
}

/** The camera is never tilted sideways, so each elevation is near enough one row of pixels. */
function drawPanorama({ context, projection }: Pen, stops: Stop[]): void {
  const { width, height, centre, focal, axes } = projection;
  const pitch = Math.asin(clamp(axes.forward.z, -1, 1));
  const rowOf = (sine: number): number => centre.y - focal * Math.tan(clamp(Math.asin(sine) - pitch, -1.2, 1.2));
  const [top, bottom] = [rowOf(1), rowOf(-1)];
  const gradient = context.createLinearGradient(0, bottom, 0, top);
  for (const [sine, colour] of stops)
    gradient.addColorStop(clamp((bottom - rowOf(sine)) / (bottom - top), 0, 1), colour);
  context.fillStyle = gradient;
  context.fillRect(0, 0, width, height);
}

/** The glow of the sun, and the far shore with its reflection. */
function drawHorizon(pen: Pen): void {
  const { projection } = pen;
  const { centre, focal, axes, width, height } = projection;
  const horizon = centre.y + (focal * axes.forward.z) / Math.max(Math.hypot(axes.forward.x, axes.forward.y), 1e-3);
  if (Math.abs(horizon - centre.y) > height) return;
  const sun = unit({ x: -0.3, y: -1, z: 0 });
  if (dot(sun, axes.forward) > 0.3) {
    pen.context.save();
    pen.context.transform(1, 0, 0, 0.33, centre.x + (focal * dot(sun, axes.right)) / dot(sun, axes.forward), horizon);
    pen.glow({ x: 0, y: 0 }, 1.1 * focal, palette.sun, 0.8);
    pen.context.restore();
  }
  const tops = Array.from({ length: Math.ceil(width / 3) + 1 }, (_, i) => {
    const azimuth = azimuthOf(projection.ray({ x: 3 * i, y: horizon }));
    const wave = (bumps: number): number =>
      (Math.sin(bumps * azimuth) + Math.sin(((bumps * 1.6) | 0) * azimuth + 1) + 2) / 4;
    return { x: 3 * i, rise: focal * (0.003 + wave(13) * (0.004 + 0.008 * wave(113) + 0.003 * wave(431))) };
  });
  const shore = horizon + 0.004 * focal;
  const ends = [
    { x: width + 3, y: shore },
    { x: 0, y: shore },
  ];
  pen.polygon([...tops.map(({ x, rise }) => ({ x, y: horizon - rise })), ...ends], palette.shore);
  pen.polygon([...tops.map(({ x, rise }) => ({ x, y: shore + rise })), ...ends], faded(palette.shore, 0.31));
}

/** Clouds overhead, and their reflection in the water. */
function drawClouds(pen: Pen): void {
  for (let i = 0; i < 40; i++) {
    const [far, angle] = [0.22 * Math.sqrt(i >> 1), 2.4 * (i >> 1)];
    const way = vec(far * Math.cos(angle), far * Math.sin(angle), i % 2 ? 1 : -1);
    const seen = pen.projection.see(plus(pen.projection.eye, way, 100 * pen.projection.near));
    const colour = way.y < 0 ? "#ffd6aa" : "#e2b0ba";
    if (!seen.scale) continue;
    // Each is a long streak along x.
    const { x, y } = pen.projection.axes.right;
    pen.context.save();
    pen.context.transform(x, -y, 0.3 * y, 0.3 * x, seen.x, seen.y);
    pen.glow({ x: 0, y: 0 }, 0.8 * pen.projection.focal, colour, 0.4 + 0.2 * Math.sin(5 * (i >> 1)));
    pen.context.restore();
  }
}

export function drawSky(pen: Pen, { look, background }: Looks, hasDepth: boolean): void {
  const skies: Record<string, Sky | undefined> = shared.skies;
  if (look === "standard")
    return drawBackground(pen, skies[background] ?? { gradient: [background, background, background], glows: [] });
  if (!hasDepth) return drawBackground(pen, look === "dusk" ? shared.brightSky : shared.skies.ocean);
  drawPanorama(pen, shared.panoramas[look === "dusk" ? "dusk" : "underwater"] as Stop[]);
  if (look !== "dusk") return;
  drawClouds(pen);
  drawHorizon(pen);
}
