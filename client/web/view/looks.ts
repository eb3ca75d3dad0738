// How this member wants the flock drawn. The keys and values are those of the viewer's preferences.
import shared from "../../shared.json";
import type { Replica } from "../session/replica";
import { load, save } from "../session/storage";

export const choices = {
  look: ["auto", "standard", "dusk", "underwater"],
  camera: ["auto", "orbit", "follow", "ground", "above", "ride", "scripted"],
  background: ["auto", ...Object.keys(shared.skies)],
  colours: ["auto", "species", "heading", "speed"],
  shape: ["species", "arrow", "circle", "bird", "fish"],
  sound: ["auto", "on", "off"],
};
export const ranges = { size: [0.5, 4], trails: [0, 4] };

export const usualLooks = {
  look: "auto",
  camera: "auto",
  background: "auto",
  colours: "auto",
  shape: "species",
  sound: "auto",
  palette: "auto",
  size: 1,
  trails: 0.4,
  boids: true,
  things: true,
  predators: true,
  border: true,
  cursors: true,
};
export type Looks = typeof usualLooks;

/** An address would end at a #, so that may be left out. */
function colourIn(text: string): string | null {
  const word = text.trim();
  if (word === "black" || word === "white") return word === "black" ? "#000000" : "#ffffff";
  const digits = /^#?([0-9a-f]{3}){1,2}$/.test(word) ? word.replace("#", "") : "";
  return digits ? `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}` : null;
}

/** The value, or else what it should have been. */
function parsed(key: keyof Looks, text: string): { value: Looks[keyof Looks] } | { wanted: string } {
  if (key === "size" || key === "trails") {
    const [least, most] = ranges[key];
    const value = text.trim() ? Number(text) : NaN;
    return value >= least && value <= most ? { value } : { wanted: `a number from ${least} to ${most}` };
  }
  if (typeof usualLooks[key] === "boolean")
    return ["true", "false"].includes(text) ? { value: text === "true" } : { wanted: "true or false" };
  if (key === "palette") {
    const colours = text.split(",").map(colourIn);
    if (text === "auto") return { value: text };
    const isGood = colours.length <= 8 && colours.every(Boolean);
    return isGood
      ? { value: colours.join() }
      : { wanted: "auto, or up to eight colours such as ff8800,0088ff, with no #" };
  }
  const allowed = choices[key as keyof typeof choices];
  const value = allowed.includes(text) ? text : key === "background" && colourIn(text);
  if (value) return { value };
  return {
    wanted: `one of ${allowed.join(", ")}${key === "background" ? ", black, white, or a colour such as 102030, with no #" : ""}`,
  };
}

/** Takes the looks from a query string, and says what is wrong with any. Other keys are not its own. */
export function readLooks(query: string, looks: Looks): string[] {
  const mistakes = [];
  for (const [key, text] of new URLSearchParams(query)) {
    if (!Object.hasOwn(usualLooks, key)) continue;
    const result = parsed(key as keyof Looks, text.toLowerCase());
    if ("value" in result) Object.assign(looks, { [key]: result.value });
    else mistakes.push(`${key} must be ${result.wanted}, not “${text}”.`);
  }
  return mistakes;
}

/** Of those that are not the usual ones. */
export function queryOf(looks: Looks): string {
  const own = Object.entries(looks).filter(([key, value]) => value !== usualLooks[key as keyof Looks]);
  return own.map(([key, value]) => `${key}=${String(value).replaceAll("#", "")}`).join("&");
}

/** The browser remembers only the changes: another tab may have stored others, and this one's address may give some. */
export function changeLooks(looks: Looks, changes: Partial<Looks>): void {
  const stored = { ...usualLooks };
  readLooks(load("looks"), stored);
  save("looks", queryOf({ ...stored, ...changes }));
  Object.assign(looks, changes);
}

/** With what the scenario suggests in place of each "auto" for the look and the camera. */
export function withSuggestions(own: Looks, { settings }: Replica): Looks {
  const looks = { ...own };
  const suggested = (key: "look" | "camera"): string => {
    const text = settings.get(`view.${key}`)?.text ?? "";
    return choices[key].includes(text) ? text : choices[key][1];
  };
  if (looks.look === "auto") looks.look = looks.background === "auto" ? suggested("look") : "standard";
  if (looks.background === "auto") looks.background = "night";
  if (looks.camera === "auto") looks.camera = suggested("camera");
  if (looks.look !== "standard" && looks.trails === usualLooks.trails) looks.trails = 0;
  return looks;
}
