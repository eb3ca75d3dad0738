// The scenario's camera at any moment between two snapshots.
import type { Glide, Shot as Glides } from "boids/v1/protocol";
import { clamp, vec, type Vec } from "./space";

export interface Shot {
  zoom: number;
  /** Null unless the camera is scripted. */
  script: { at: Vec; turn: number; tilt: number } | null;
}

function valueAfter({ from, to, over, done, ease }: Glide, ticks: number): number {
  if (!over) return to;
  const part = clamp((done + ticks) / over, 0, 1);
  return from + (to - from) * (ease ? part ** 3 * (10 + part * (6 * part - 15)) : part);
}

/** At a moment that is `since` ticks after one snapshot, and `until` before the next. */
export function shotBetween(before: Glides | undefined, after: Glides | undefined, since: number, until: number): Shot {
  const value = (key: keyof Glides, usual = 0): number => {
    const [earlier, later] = [before?.[key], after?.[key]];
    if (later?.over && later.done >= until) return valueAfter(later, -until);
    return earlier ? valueAfter(earlier, since) : usual;
  };
  const script = { at: vec(value("x"), value("y"), value("z")), turn: value("turn"), tilt: value("tilt") };
  return { zoom: value("zoom", 1), script: before?.x ? script : null };
}
