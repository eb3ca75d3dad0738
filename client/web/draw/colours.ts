// How boids get their colours and shapes.
import shared from "../../shared.json";
import type { Frame } from "../flock/frame";
import { shadeCount } from "../flock/picture";
import { clamp } from "../flock/space";
import type { Replica } from "../session/replica";
import type { Looks } from "../view/looks";
import { blendedColour } from "./oklab";
import { shapeNames } from "./shapes";

/** Red, green and blue, from 0 to 255. */
export type Rgb = number[];

export const { palette, series } = shared;

export const cssColour = (rgb: number): string => `#${rgb.toString(16).padStart(6, "0")}`;
export const rgbOf = (css: string): Rgb => [1, 3, 5].map((at) => parseInt(css.slice(at, at + 2), 16));
const unpacked = (rgb: number): Rgb => [rgb >> 16, (rgb >> 8) & 255, rgb & 255];
export const mixed = (a: Rgb, b: Rgb, part: number): Rgb => a.map((channel, i) => channel + (b[i] - channel) * part);
export const faded = (css: string, opacity: number): string => `rgb(${rgbOf(css).join(" ")} / ${opacity})`;

export function colourOfRule(rule: string): string {
  return series.at(shared.rulesInSeries.indexOf(rule))!;
}

/** Whether the sky is so bright that what flies in it must be dark. */
export function isLight({ look, background }: Looks): boolean {
  if (look !== "standard") return look === "dusk";
  const [r, g, b] = rgbOf(background);
  return background.startsWith("#") && 0.3 * r + 0.59 * g + 0.11 * b > 140;
}

/** For rings and lines, which must show on any sky. */
export const inkFor = (looks: Looks): string => (isLight(looks) ? palette.silhouette : palette.white);

/** A pale colour, darkened if the sky is bright. */
export function readable(css: string, looks: Looks): string {
  if (!isLight(looks)) return css;
  const [r, g, b] = mixed(rgbOf(palette.silhouette), rgbOf(css), 0.4);
  return cssColour((r << 16) | (g << 8) | b);
}

const chosenColourings = ["species", "heading", "speed"] as const;
export const colourings = [...chosenColourings, "shade"] as const;
/** common.glsl has this number too. */
export const rampSteps = 16;

export interface FlockStyle {
  colouring: (typeof colourings)[number];
  /**
   * By species; or evenly round the compass; or from half the mean speed to a quarter above it; or each shade of each
   * species.
   */
  colours: Rgb[];
  /** In depth, the colour that far boids fade to. None: they become see-through. */
  shadow: Rgb | null;
  meanSpeed: number;
  /** For each species, an index into shapeNames. */
  shapes: number[];
  /** In units. */
  radius: number;
  showsBoids: boolean;
  trailTicks: number;
}

function ramp(colours: Rgb[], blend = blendedColour): Rgb[] {
  return Array.from({ length: rampSteps + 1 }, (_, i) => {
    const along = (i / rampSteps) * (colours.length - 1);
    return blend(colours[Math.floor(along)], colours[Math.ceil(along)], along % 1);
  });
}

const headingRamp = Array.from({ length: rampSteps + 1 }, (_, i) => {
  const [x, y] = [Math.cos, Math.sin].map((each) => each((2 * Math.PI * i) / rampSteps));
  const [mean, right, down] = shared.meanRightAndDownHeadings.map(rgbOf);
  return mean.map((channel, k) => channel + (right[k] - channel) * x + (down[k] - channel) * y);
});
const speedRamp = ramp(shared.speedRamp.map(rgbOf), mixed);

function coloursOf(replica: Replica, looks: Looks): Pick<FlockStyle, "colouring" | "colours"> {
  const { species } = replica.layout;
  const own = looks.palette === "auto" ? null : looks.palette.split(",").map(rgbOf);
  const hasUsualColour = replica.settings.get("colour")?.text === replica.parameterOf("colour")?.defaultValue?.text;
  const isPlain = looks.colours === "auto" && species.length < 2 && (own !== null || hasUsualColour);
  const colouring = chosenColourings.find((each) => each === looks.colours) ?? (isPlain ? "heading" : "species");
  if (own && colouring === "species") return { colouring, colours: species.map((_, i) => own[i % own.length]) };
  if (own) return { colouring, colours: ramp(colouring === "heading" ? [...own, own[0]] : own) };
  if (isPlain && looks.look !== "standard")
    return { colouring: "species", colours: [rgbOf(looks.look === "dusk" ? palette.silhouette : palette.silver)] };
  const bright = { species: species.map((each) => unpacked(each.colour)), heading: headingRamp, speed: speedRamp }[
    colouring
  ];
  return {
    colouring,
    colours: isLight(looks) ? bright.map((each) => mixed(rgbOf(palette.silhouette), each, 0.45)) : bright,
  };
}

/** A formula's colours carry meaning, so no look tints them. A species without them has its usual one. */
function shadesOf(replica: Replica, looks: Looks): Pick<FlockStyle, "colouring" | "colours"> {
  const usual = coloursOf(replica, { ...looks, colours: "species" }).colours;
  const colours = replica.layout.species.flatMap(({ shades }, i) =>
    Array.from({ length: shadeCount }, (_, shade) =>
      shades.length ? unpacked(shades[shade] ?? shades.at(-1)) : usual[i],
    ),
  );
  return { colouring: "shade", colours };
}

export function flockStyle(replica: Replica, looks: Looks, { hasShades, snapshot }: Frame): FlockStyle {
  const { species, boidRadius } = replica.layout;
  const shapeOf = (own: string): string =>
    looks.shape === "species" ? own.replace("SHAPE_", "").toLowerCase() : looks.shape;
  // The picture runs a little behind the replica, so either may have shades before the other.
  const isShaded = looks.colours === "auto" && hasShades && species.some((each) => each.shades.length);
  return {
    ...(isShaded ? shadesOf : coloursOf)(replica, looks),
    shadow: isLight(looks) ? null : rgbOf(looks.look === "underwater" ? palette.murk : palette.haze),
    meanSpeed: Math.max(snapshot.readings?.meanSpeed ?? 1, 1e-6),
    shapes: species.map((each) => Math.max(shapeNames.indexOf(shapeOf(each.shape)), 0)),
    radius: boidRadius * looks.size,
    showsBoids: looks.boids,
    trailTicks: 60 * looks.trails,
  };
}

/** What common.glsl does, without blending between the steps. */
export function colourIndex(style: FlockStyle, species: number, shade: number, angle: number, speed: number): number {
  if (style.colouring === "species") return species;
  if (style.colouring === "shade") return shadeCount * species + shade;
  const part =
    style.colouring === "heading" ? (angle / (2 * Math.PI) + 1) % 1 : ((speed / style.meanSpeed - 0.5) * 4) / 3;
  return Math.round(clamp(part, 0, 1) * rampSteps);
}
