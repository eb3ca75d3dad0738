// Numbers and phrases as people read them.

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function ordinal(place: number): string {
  const endings: Record<string, string | undefined> = { one: "st", two: "nd", few: "rd" };
  return `${place}${endings[new Intl.PluralRules("en", { type: "ordinal" }).select(place)] ?? "th"}`;
}

export const clockTime = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The server's messages have no capital and no full stop. One that starts with a key keeps its spelling. */
export function sentence(message: string): string {
  return (/^[a-z]+ /.test(message) ? capitalised(message) : message) + (/[.?!;]$/.test(message) ? "" : ".");
}

export function rounded(number: number, digits: number): number {
  return Number(number.toPrecision(digits));
}

/** A state variable's value, of any scale. JSON has one that is not finite as text. */
export function shownValue(value: number | string): string {
  const [number, size] = [Number(value), Math.abs(Number(value))];
  if (Number.isNaN(number)) return "none";
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return number.toExponential(2);
  return (number || 0).toLocaleString(
    "en",
    size < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

export const hasMouse = (): boolean => matchMedia("(pointer: fine)").matches;

/** The texts are written for a mouse. */
export function forThisDevice(text: string): string {
  return hasMouse() ? text : text.replace(/\bClick\b/g, "Tap").replace("pointer", "finger");
}

export function lookingHint(): string {
  return hasMouse()
    ? "With any tool, right-drag to look around and scroll to zoom."
    : "With any tool, two fingers look around and zoom.";
}
