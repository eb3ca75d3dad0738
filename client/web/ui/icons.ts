import { h } from "./dom";
import { svg } from "./widgets";

/** Strokes in a square of 24. */
const paths = {
  spawn: "M4 11l7-3-3 7zM13 7l7-3-3 7zM12 17l7-3-3 7z",
  erase: "M9 19l-5-5L14 4l6 6-9 9zM8 10l6 6M9 19h11",
  predator: "M20 4L4 11l7 2 2 7z",
  light: "M9 16c0-2-3-3-3-7a6 6 0 0 1 12 0c0 4-3 5-3 7zM10 20h4",
  circle: "M4 12a8 8 0 1 0 16 0 8 8 0 1 0-16 0",
  wall: "M3 17L17 3l4 4L7 21z",
  zone: "M4 7V4h3M17 4h3v3M20 17v3h-3M7 20H4v-3M8 16l4-9 4 9M9.4 13h5.2",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  scare: "M9 9L4 4m0 4V4h4M15 9l5-5m0 4V4h-4M9 15l-5 5m0-4v4h4M15 15l5 5m0-4v4h-4",
  lure: "M4 4l5 5m0-4v4H5M20 4l-5 5m0-4v4h4M4 20l5-5m0 4v-4H5M20 20l-5-5m0 4v-4h4",
  pilot: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M16 8l-8 3.5 3.5 1 1 3.5z",
  inspect: "M4 10a6 6 0 1 0 12 0 6 6 0 1 0-12 0M15 15l6 6",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h4",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  another: "M12 5v14M5 12h14",
  image: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 4M15.5 9h.1",
  delete: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13M10.5 11v5M13.5 11v5",
  pause: "M8 5v14M16 5v14",
  resume: "M7 5v14l12-7z",
  step: "M6 6v12l9-6zM18 5v14",
  panel: "M4 6h16M4 12h16M4 18h16M9 4v4M15 10v4M8 16v4",
  menu: "M4 6h16M4 12h16M4 18h16",
  round: "M6 21V4M6 5h13l-3 4 3 4H6",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
};

export type Icon = keyof typeof paths;

export const icon = (name: Icon): SVGSVGElement => svg(24, paths[name], "icon");

/** With its label below, since a finger cannot hover. */
export function iconButton(name: Icon, label: string, title: string, onclick: () => unknown): HTMLButtonElement {
  return h(
    "button",
    { type: "button", id: name, className: "tool", title, onclick: () => void onclick() },
    icon(name),
    label,
  );
}
