// People's names in the picture. One that would lie over an earlier one is left out.
import type { Box } from "boids/v1/world";
import { grown } from "../flock/figure";
import { clamp } from "../flock/space";
import type { Pixel } from "../view/projection";
import { fontOf, type Pen } from "./pen";

/** In times the text's size. */
const widestName = 8;
/** The picture has a name for at most each so many of its pixels, counted in squares of the text's size. */
const roomForAName = 120;
const maxRemembered = 2000;
const fitted = new Map<string, { text: string; width: number }>();

/** Cut short if it is too long. Its width is in times the text's size. */
function fit(context: CanvasRenderingContext2D, name: string): { text: string; width: number } {
  if (fitted.size > maxRemembered) fitted.clear();
  if (!fitted.has(name)) {
    context.font = fontOf(16);
    const widthOf = (text: string): number => context.measureText(text).width / 16;
    let text = name;
    for (const letters = [...name]; widthOf(text) > widestName; text = `${letters.join("").trimEnd()}…`) letters.pop();
    fitted.set(name, { text, width: widthOf(text) });
  }
  return fitted.get(name)!;
}

const meet = (a: Box, b: Box): boolean =>
  a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;

/** Larger on a screen that a room looks at. */
export const tagSize = ({ projection: { width, height } }: Pen): number =>
  Math.round(clamp(Math.min(width, height) / 56, 13, 24));

export class NameTags {
  readonly #taken: Box[] = [];

  constructor(private readonly pen: Pen) {}

  keepClear({ x, y }: Pixel, radius: number): void {
    this.#taken.push(grown({ left: x, top: y, width: 0, height: 0 }, radius));
  }

  /** Just above a pixel. */
  write(name: string, { x, y }: Pixel, colour: string): void {
    const [{ context, projection }, size] = [this.pen, tagSize(this.pen)];
    if (this.#taken.length * roomForAName * size ** 2 > projection.width * projection.height) return;
    const { text, width } = fit(context, name);
    const middle = { x, y: y - 0.7 * size };
    const box = grown({ left: x, top: middle.y, width: 0, height: 0 }, (width * size) / 2 + 2, 0.65 * size);
    if (this.#taken.some((each) => meet(each, box))) return;
    this.#taken.push(box);
    this.pen.label(text, middle, colour, "center", size);
  }
}
