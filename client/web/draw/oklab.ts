// Blends colours as the eye sees them, in the same way as common/core/blending/colours.cpp.

const conesOfLight = [
  [0.4122214708, 0.5363325363, 0.0514459929],
  [0.2119034982, 0.6806995451, 0.1073969566],
  [0.0883024619, 0.2817188376, 0.6299787005],
];
const labOfRoots = [
  [0.2104542553, 0.793617785, -0.0040720468],
  [1.9779984951, -2.428592205, 0.4505937099],
  [0.0259040371, 0.7827717662, -0.808675766],
];
const rootsOfLab = [
  [1, 0.3963377774, 0.2158037573],
  [1, -0.1055613458, -0.0638541728],
  [1, -0.0894841775, -1.291485548],
];
const lightOfCones = [
  [4.0767416621, -3.3077115913, 0.2309699292],
  [-1.2684380046, 2.6097574011, -0.3413193965],
  [-0.0041960863, -0.7034186147, 1.707614701],
];

const transformed = (matrix: number[][], [a, b, c]: number[]): number[] =>
  matrix.map((row) => row[0] * a + row[1] * b + row[2] * c);

function oklchOf(rgb: number[]): { lightness: number; chroma: number; hue: number } {
  const light = rgb.map((level) => (level <= 10 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4));
  const [lightness, a, b] = transformed(labOfRoots, transformed(conesOfLight, light).map(Math.cbrt));
  return { lightness, chroma: Math.hypot(a, b), hue: Math.atan2(b, a) };
}

/** Each colour is red, green and blue, from 0 to 255. */
export function blendedColour(from: number[], to: number[], part: number): number[] {
  if (part <= 0) return from;
  const [first, last] = [oklchOf(from), oklchOf(to)];
  const weightOfFirst = (1 - part) * Math.min(first.chroma * first.lightness, 0.03) ** 2;
  const weightOfLast = part * Math.min(last.chroma * last.lightness, 0.03) ** 2;
  const turn = Math.atan2(Math.sin(last.hue - first.hue), Math.cos(last.hue - first.hue));
  const hue = first.hue + (turn * weightOfLast) / (weightOfFirst + weightOfLast + 1e-30);
  const chroma = first.chroma + (last.chroma - first.chroma) * part;
  const lightness = first.lightness + (last.lightness - first.lightness) * part;
  const roots = transformed(rootsOfLab, [lightness, chroma * Math.cos(hue), chroma * Math.sin(hue)]);
  const cones = roots.map((root) => root ** 3);
  return transformed(lightOfCones, cones).map((light) => {
    const level = light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;
    return Math.round(255 * Math.min(Math.max(level, 0), 1));
  });
}
