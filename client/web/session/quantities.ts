// A parameter's numbers as people see, drag and type them.
import type { Parameter, Slider } from "boids/v1/world";
import { clamp } from "../flock/space";
import { capitalised, rounded } from "../words";

export const isNumber = ({ type }: Parameter): boolean => type === "TYPE_REAL" || type === "TYPE_INTEGER";
/** Whether people see it in another unit than files do, as they see an angle in degrees. */
const isConverted = ({ shownFactor }: Parameter): boolean => shownFactor !== 1;

export const nameOf = ({ key }: Parameter): string => capitalised(key.replace(/[._]/g, " "));

export function shownNumber(parameter: Parameter, number: number): string {
  const isWhole = parameter.type === "TYPE_INTEGER" || Math.abs(number) >= 1e5;
  return String(isWhole ? Math.round(number) : rounded(number * parameter.shownFactor, isConverted(parameter) ? 4 : 5));
}

export function shownRange(parameter: Parameter): string {
  return `${shownNumber(parameter, parameter.min)} to ${shownNumber(parameter, parameter.max)} ${parameter.shownUnit}`.trim();
}

/** As typedNumber, for a count that is no parameter. */
export function typedCount(name: string, max: number, typed: string): number | string {
  return typedNumber(
    { key: name, type: "TYPE_INTEGER", min: 0, max, shownFactor: 1, shownUnit: "" } as Parameter,
    typed,
  );
}

/** A number, or a sentence that says why the text is none. Many phones offer only a comma for the decimal point. */
export function typedNumber(parameter: Parameter, typed: string): number | string {
  const text = typed.replace(/[\s°]/g, "").replace("−", "-");
  const refusal = (wanted: string): string => `${nameOf(parameter)} must be ${wanted}, not “${typed}”.`;
  const isGrouped = /^-?[1-9]\d{0,2}(,\d{3})+$/.test(text);
  if (isGrouped && parameter.type !== "TYPE_INTEGER")
    return `“${typed}” could mean ${text.replaceAll(",", "")} or ${parseFloat(text.replace(",", "."))}. Type one of those.`;
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(text) && parameter.type === "TYPE_INTEGER")
    return `“${typed}” could mean ${text.replace(".", "")} or ${Number(text)}. Type a whole number with no point.`;
  const plain = isGrouped ? text.replaceAll(",", "") : text.replace(",", ".");
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain)) return refusal("a number");
  const number = Number(plain) / parameter.shownFactor;
  if (parameter.type === "TYPE_INTEGER" && !Number.isInteger(number)) return refusal("a whole number");
  const slack = isConverted(parameter) ? 1e-5 : 0;
  if (!(number >= parameter.min && number <= parameter.max + slack)) return refusal(`from ${shownRange(parameter)}`);
  return Math.min(number, parameter.max);
}

/** Between a slider's places, from 0 to 1, and their values. world.proto defines the curve. */
export class SliderScale {
  readonly #zero: number;
  readonly #origin: number;

  constructor(
    private readonly parameter: Parameter,
    private readonly slider: Slider,
  ) {
    [this.#zero, this.#origin] = slider.low < 0 ? [0.5, 0] : [0, slider.low];
  }

  placeOf(number: number): number {
    const { high, power } = this.slider;
    const share = (number - this.#origin) / (high - this.#origin);
    return clamp(this.#zero + (1 - this.#zero) * Math.sign(share) * Math.abs(share) ** (1 / power), 0, 1);
  }

  /** With three digits, as it is shown. */
  numberAt(place: number): number {
    const { high, power } = this.slider;
    const { shownFactor, type, min, max } = this.parameter;
    if (place >= 1) return high;
    const along = (place - this.#zero) / (1 - this.#zero);
    const exact = this.#origin + (high - this.#origin) * Math.sign(along) * Math.abs(along) ** power;
    const number = rounded(exact * shownFactor, 3) / shownFactor;
    return clamp(type === "TYPE_INTEGER" ? Math.round(number) : number, min, max);
  }
}
