// Numbers and phrases as people read them.

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The server's messages have no capital and no full stop. One that starts with a key keeps its spelling. */
export function sentence(message: string): string {
  return (/^[a-z]+ /.test(message) ? capitalised(message) : message) + (/[.?!]$/.test(message) ? "" : ".");
}

export function rounded(number: number, digits: number): number {
  return Number(number.toPrecision(digits));
}

const hasMouse = (): boolean => matchMedia("(pointer: fine)").matches;

/** The texts are written for a mouse. */
export function forThisDevice(text: string): string {
  return hasMouse() ? text : text.replace(/\bClick\b/g, "Tap").replace("pointer", "finger");
}

export function lookingHint(): string {
  return hasMouse()
    ? "With any tool, right-drag to look around and scroll to zoom."
    : "With any tool, two fingers look around and zoom.";
}
