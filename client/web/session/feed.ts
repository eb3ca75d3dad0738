// Who did what, and what the page has to tell this member.
import type { Event } from "boids/v1/protocol";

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

export class Feed {
  /** Oldest first. */
  lines: Line[] = [];

  constructor(private readonly onChange: () => void) {}

  add({ by, count: own, feedLine }: Event, time: number): void {
    if (!feedLine?.text) return;
    const topic = `${by?.id} ${feedLine.topic}`;
    const earlier = this.#takeRecent(topic, time);
    const count = own + (earlier?.count ?? 0);
    const text =
      earlier && feedLine.sumText ? feedLine.sumText.replace("{}", count.toLocaleString("en")) : feedLine.text;
    const author = { name: by?.name ?? "The server", colour: by?.colour || 0x9ca6be };
    this.#push({ author, text, isRefusal: false, time, topic, count });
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
