// A parameter's numbers as people see, drag and type them.
import type { Parameter } from "boids/v1/world";
import { clamp } from "../flock/space";
import { capitalised, rounded } from "../words";

export const isNumber = ({ type }: Parameter): boolean => type === "TYPE_REAL" || type === "TYPE_INTEGER";
/** Parameters are in radians, and people think in degrees. */
export const isAngle = ({ unit }: Parameter): boolean => unit.startsWith("radians");
const shownFactor = (parameter: Parameter): number => (isAngle(parameter) ? 180 / Math.PI : 1);

export const nameOf = ({ key }: Parameter): string => capitalised(key.replace(/[._]/g, " "));
export const shownUnit = ({ unit }: Parameter): string => unit.replace(/^radians/, "degrees");

export function shownNumber(parameter: Parameter, number: number): string {
  const isWhole = parameter.type === "TYPE_INTEGER" || Math.abs(number) >= 1e5;
  return String(isWhole ? Math.round(number) : rounded(number * shownFactor(parameter), isAngle(parameter) ? 4 : 5));
}

export function shownRange(parameter: Parameter): string {
  return `${shownNumber(parameter, parameter.min)} to ${shownNumber(parameter, parameter.max)} ${shownUnit(parameter)}`.trim();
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
  const number = Number(plain) / shownFactor(parameter);
  if (parameter.type === "TYPE_INTEGER" && !Number.isInteger(number)) return refusal("a whole number");
  const slack = isAngle(parameter) ? 1e-5 : 0;
  if (!(number >= parameter.min && number <= parameter.max + slack)) return refusal(`from ${shownRange(parameter)}`);
  return Math.min(number, parameter.max);
}

/**
 * A slider's places, from 0 to 1, and their values. Most go with the cube root of the value, so that one slider
 * serves 0.002 as well as 2. Short counts, shares and values that usually lie well inside their range are even.
 */
export class SliderScale {
  readonly #zero: number;
  readonly #origin: number;
  readonly #span: number;
  readonly #power: number;

  /** It reaches past the usual values if one of `covered` is near their end, or beyond it. */
  constructor(
    private readonly parameter: Parameter,
    covered: number[],
  ) {
    const { min, max, usualMax, type, unit, defaultValue } = parameter;
    const top = Math.min(Math.max(usualMax || max, ...covered.map((each) => rounded(1.5 * Math.abs(each), 2))), max);
    this.#zero = min < 0 ? 0.5 : 0;
    this.#origin = Math.max(min, 0);
    this.#span = top - this.#origin;
    const isWellInside = [defaultValue?.number ?? 0, ...covered].every((each) => each - this.#origin >= this.#span / 4);
    this.#power = (type === "TYPE_INTEGER" && this.#span <= 64) || (unit === "%" && top <= 100) || isWellInside ? 1 : 3;
  }

  placeOf(number: number): number {
    const share = (number - this.#origin) / this.#span;
    return clamp(this.#zero + (1 - this.#zero) * Math.sign(share) * Math.abs(share) ** (1 / this.#power), 0, 1);
  }

  /** With three digits, as it is shown. */
  numberAt(place: number): number {
    const { parameter } = this;
    if (place >= 1) return this.#origin + this.#span;
    const exact = this.#origin + this.#span * ((place - this.#zero) / (1 - this.#zero)) ** this.#power;
    const number = rounded(exact * shownFactor(parameter), 3) / shownFactor(parameter);
    return clamp(parameter.type === "TYPE_INTEGER" ? Math.round(number) : number, parameter.min, parameter.max);
  }
}
