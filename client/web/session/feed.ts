// Who did what, and what the page has to tell this member.
import type { Event } from "boids/v1/protocol";
import { counted } from "../words";
import { isAngle, shownNumber } from "./quantities";
import type { Replica } from "./replica";

export interface Line {
  /** Null if the page speaks. */
  author: { name: string; colour: number } | null;
  text: string;
  isRefusal: boolean;
  time: number;
  /** A line replaces a recent one on the same topic, so a drag is one line. */
  topic: string;
  count: number;
}

const maxLines = 100;
const longestPause = 2000;
/** Requests whose counts add up when they come again and again. */
const summed: Record<string, string[] | undefined> = {
  spawn: ["spawned", "boid"],
  erase: ["erased", "boid"],
  step: ["stepped", "tick"],
};

/** In the panel's terms: a rule is turned on or off, and angles are in degrees. */
function summaryOf({ request, keys, summary, update }: Event, replica: Replica): string {
  const key = request === "set" && keys.length === 1 ? keys[0] : "";
  const [parameter, value] = [replica.parameterOf(key), update?.settings.find((each) => each.key === key)?.value];
  if (!parameter || !value) return summary;
  if (replica.parameters.some((each) => each.switchKey === parameter.key))
    return `turned ${key.slice(0, key.lastIndexOf("."))} ${value.flag ? "on" : "off"}`;
  return isAngle(parameter) ? `set ${key} to ${shownNumber(parameter, value.number!)}°` : summary;
}

export class Feed {
  /** Oldest first. */
  lines: Line[] = [];

  constructor(private readonly onChange: () => void) {}

  add(event: Event, replica: Replica, time: number): void {
    const { by, request, keys, quiet } = event;
    const [verb, noun] = summed[request] ?? [];
    if (quiet || (verb && !event.count)) return;
    const isSlider = request === "set" || (request === "configure" && keys.join() === "speed");
    const topic = `${by?.id} ${verb ?? (isSlider ? keys.join() : event.summary)}`;
    const count = event.count + (this.#takeRecent(topic, time)?.count ?? 0);
    const text = verb ? `${verb} ${counted(count, noun)}` : summaryOf(event, replica);
    this.#push({
      author: { name: by?.name ?? "The server", colour: by?.colour || 0x9ca6be },
      text,
      isRefusal: false,
      time,
      topic,
      count,
    });
  }

  /** Only the page's last line stays. */
  tell(text: string, isRefusal: boolean): void {
    this.lines = this.lines.filter((each) => each.author);
    this.#push({ author: null, text, isRefusal, time: Date.now(), topic: "", count: 0 });
  }

  clear(): void {
    this.lines = [];
  }

  #takeRecent(topic: string, time: number): Line | undefined {
    const index = this.lines.findIndex((each) => each.topic === topic && time < each.time + longestPause);
    return index < 0 ? undefined : this.lines.splice(index, 1)[0];
  }

  #push(line: Line): void {
    if (this.lines.push(line) > maxLines) this.lines.shift();
    this.onChange();
  }
}
