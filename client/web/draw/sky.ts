// What is behind everything: a background, or in depth the scenery of the dusk and underwater looks.
import { clamp, dot, unit, type Vec } from "../flock/space";
import type { Looks } from "../view/looks";
import { faded } from "./colours";
import type { Pen } from "./pen";

/** From top to bottom; and glows, as their middles and radii in shares of the picture, and their colours. */
const skies: Record<string, { stops: string[]; glows: [number, number, number, number, string][] }> = {
  night: {
    stops: ["#090c20", "#111433", "#201c46"],
    glows: [
      [0.82, 1.05, 0.5, 0.45, "#542860"],
      [0.1, 0.1, 0.45, 0.5, "#0e2a4e"],
    ],
  },
  dusk: {
    stops: ["#121038", "#401d4a", "#7c3048"],
    glows: [
      [0.3, 1.1, 0.42, 0.3, "#c4602c"],
      [0.95, 0, 0.5, 0.5, "#0a0e30"],
    ],
  },
  ocean: {
    stops: ["#084e68", "#05294a", "#030c24"],
    glows: [
      [0.35, -0.1, 0.28, 0.5, "#1e7484"],
      [0.9, 0.9, 0.4, 0.35, "#063038"],
    ],
  },
  aurora: {
    stops: ["#080a22", "#071225", "#050c1a"],
    glows: [
      [0.28, 0.36, 0.36, 0.22, "#0a684e"],
      [0.76, 0.16, 0.32, 0.24, "#56207c"],
    ],
  },
  ember: {
    stops: ["#10090e", "#290d10", "#481410"],
    glows: [
      [0.5, 1.12, 0.45, 0.34, "#aa480c"],
      [0.05, 0.2, 0.4, 0.5, "#300c34"],
    ],
  },
  bright: {
    stops: ["#8090cc", "#cab1b3", "#fcc48c"],
    glows: [
      [0.3, 1.05, 0.4, 0.3, "#ffdea0"],
      [0.95, 0, 0.5, 0.5, "#6878bc"],
    ],
  },
};

/** Colours by the sine of the elevation. Below the dusk's horizon is still water, so that dark birds show from above too. */
const panoramas: Record<string, [number, string][]> = {
  dusk: [
    [-1, "#d0cad6"],
    [-0.4, "#a29fb7"],
    [-0.06, "#c09c84"],
    [0, "#bc866c"],
    [0.001, "#f6aa76"],
    [0.06, "#fac492"],
    [0.2, "#e2c4b6"],
    [0.4, "#a6accc"],
    [0.65, "#7e92c6"],
    [1, "#96a6d0"],
  ],
  underwater: [
    [-1, "#020a1e"],
    [-0.4, "#031c3e"],
    [-0.1, "#063e68"],
    [0.25, "#167494"],
    [1, "#82d6dc"],
  ],
};

const azimuthOf = (way: Vec): number => Math.atan2(way.x, -way.y);

function drawBackground(pen: Pen, name: string): void {
  const {
    context,
    projection: { width, height },
  } = pen;
  const sky = skies[name] as (typeof skies)[string] | undefined;
  const gradient = context.createLinearGradient(0, 0, 0, height);
  sky?.stops.forEach((colour, i) => gradient.addColorStop(i / 2, colour));
  context.fillStyle = sky ? gradient : name.startsWith("#") ? name : "#0d1122";
  context.fillRect(0, 0, width, height);
  for (const [x, y, radiusX, radiusY, colour] of sky?.glows ?? []) {
    context.save();
    context.transform(radiusX * width, 0, 0, radiusY * height, x * width, y * height);
    const glow = context.createRadialGradient(0, 0, 0, 0, 0, 2);
    for (let stop = 0; stop <= 1; stop += 0.125)
      glow.addColorStop(stop, faded(colour, 0.62 * (1 - stop ** 4) * Math.exp(-4 * stop ** 2)));
    pen.disc({ x: 0, y: 0 }, 2, glow);
    context.restore();
  }
}

/** The camera is never tilted sideways, so each elevation is near enough one row of pixels. */
function drawPanorama({ context, projection }: Pen, stops: [number, string][]): void {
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
  const {
    projection,
    projection: { centre, focal, axes, width, height },
  } = pen;
  const horizon = centre.y + (focal * axes.forward.z) / Math.max(Math.hypot(axes.forward.x, axes.forward.y), 1e-3);
  if (Math.abs(horizon - centre.y) > height) return;
  const sun = unit({ x: -0.3, y: -1, z: 0 });
  if (dot(sun, axes.forward) > 0.3) {
    pen.context.save();
    pen.context.transform(1, 0, 0, 0.33, centre.x + (focal * dot(sun, axes.right)) / dot(sun, axes.forward), horizon);
    pen.glow({ x: 0, y: 0 }, 1.1 * focal, "#ffe8b0", 0.8);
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
  pen.polygon([...tops.map(({ x, rise }) => ({ x, y: horizon - rise })), ...ends], "#2c2230");
  pen.polygon([...tops.map(({ x, rise }) => ({ x, y: shore + rise })), ...ends], "#2c223050");
}

export function drawSky(pen: Pen, { look, background }: Looks, hasDepth: boolean): void {
  if (look === "standard") return drawBackground(pen, background);
  if (!hasDepth) return drawBackground(pen, look === "dusk" ? "bright" : "ocean");
  drawPanorama(pen, panoramas[look]);
  if (look === "dusk") drawHorizon(pen);
}
