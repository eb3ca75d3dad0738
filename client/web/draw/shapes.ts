// The outlines of boids, in radii, with x ahead. Each fits within `reach` of its centre.
import type { Pixel } from "../view/projection";

export type Outline = number[][];

/** The shaders have this number, and this order. */
export const reach = 2;
export const shapeNames = ["arrow", "circle", "bird", "fish"];

function mirrored(half: Outline): Outline {
  return [
    ...half,
    ...half
      .slice(1, -1)
      .reverse()
      .map(([x, y]) => [x, -y]),
  ];
}

export const outlines: Outline[] = [
  mirrored([
    [1.6, 0],
    [-1.1, 0.85],
    [-0.55, 0],
  ]),
  Array.from({ length: 16 }, (_, i) => [Math.cos((i * Math.PI) / 8), Math.sin((i * Math.PI) / 8)]),
  mirrored([
    [1.45, 0],
    [0.95, 0.24],
    [0.6, 0.3],
    [0.62, 0.7],
    [0.3, 1.2],
    [-0.65, 1.8],
    [-0.2, 0.95],
    [-0.25, 0.3],
    [-0.75, 0.17],
    [-1.4, 0.45],
    [-1.12, 0],
  ]),
  mirrored([
    [1.6, 0],
    [1.42, 0.24],
    [1.05, 0.45],
    [0.55, 0.55],
    [0.05, 0.48],
    [-0.45, 0.3],
    [-0.85, 0.13],
    [-1.55, 0.62],
    [-1.32, 0],
  ]),
];

/** Adds an outline to a path. `ahead` is one radius long. */
export function trace(path: CanvasPath, outline: Outline, at: Pixel, ahead: Pixel): void {
  outline.forEach(([along, across], i) => {
    const x = at.x + along * ahead.x - across * ahead.y;
    const y = at.y + along * ahead.y + across * ahead.x;
    if (i === 0) path.moveTo(x, y);
    else path.lineTo(x, y);
  });
}

/** A row of square cells, with one shape in each. */
export function shapeAtlas(): HTMLCanvasElement {
  const cell = 256;
  const canvas = Object.assign(document.createElement("canvas"), { width: cell * outlines.length, height: cell });
  const pen = canvas.getContext("2d")!;
  outlines.forEach((outline, i) =>
    trace(pen, outline, { x: (i + 0.5) * cell, y: cell / 2 }, { x: cell / 2 / reach, y: 0 }),
  );
  pen.fill();
  return canvas;
}
