// The outlines of boids, in radii, with x ahead. Each fits within `reach` of its centre.
import shared from "../../shared.json";
import type { Pixel } from "../view/projection";

export type Outline = number[][];

/** The shaders have this number, and this order. */
export const reach = 2;
export const shapeNames = ["arrow", "circle", "bird", "fish"];

export function mirrored(half: Outline): Outline {
  const otherHalf = half.slice(1, -1).map(([x, y]) => [x, -y]);
  return [...half, ...otherHalf.reverse()];
}

const { arrow, bird, fish } = shared.halfOutlines;
const circle = Array.from({ length: 16 }, (_, i) => [Math.cos((i * Math.PI) / 8), Math.sin((i * Math.PI) / 8)]);
export const outlines: Outline[] = [mirrored(arrow), circle, mirrored(bird), mirrored(fish)];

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
