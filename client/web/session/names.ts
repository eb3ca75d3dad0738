// What the server makes of the name that a member asks for.

/** A name that was cut to fit has at least this many. */
const cutBytes = 61;

/** The server may cut a name, replace what cannot be printed, and add a number. Any other change is an admin's. */
export function comesFrom(given: string, wanted: string): boolean {
  const stem = given.replace(/ \(\d+\)$/, "");
  const mayBeAltered = stem.includes("\uFFFD") || new TextEncoder().encode(given).length >= cutBytes;
  return given === wanted || stem === wanted || (mayBeAltered && wanted.startsWith(stem.split("\uFFFD")[0]));
}
