// The tools, with the viewer's names and keys.
import type { Thing_Kind as Kind } from "boids/v1/world";
import type { Right } from "../session/replica";

export interface ToolInfo {
  key: string;
  hint: string;
  needs?: Right;
  places?: Kind;
}

const table = {
  spawn: { key: "b", needs: "edits", hint: "Tap or drag to add boids." },
  erase: { key: "e", needs: "edits", hint: "Drag over boids and placed things to remove them." },
  predator: {
    key: "p",
    needs: "edits",
    places: "KIND_PREDATOR",
    hint: "Tap to release a predator, or tap one to remove it.",
  },
  light: {
    key: "l",
    needs: "edits",
    places: "KIND_LIGHTBULB",
    hint: "Tap to place a lightbulb, which draws boids in.",
  },
  circle: {
    key: "c",
    needs: "edits",
    places: "KIND_CIRCLE",
    hint: "Tap to place a round obstacle, or drag to choose its size.",
  },
  wall: { key: "w", needs: "edits", places: "KIND_WALL", hint: "Drag from one end of the wall to the other." },
  move: { key: "v", hint: "Drag a placed thing to move it, or the sky to look around. Pinch or scroll to zoom." },
  scare: { key: "s", needs: "play", hint: "Move through the flock, and the boids flee you." },
  lure: { key: "u", needs: "play", hint: "Move near the flock, and the boids come to you." },
  pilot: { key: "g", needs: "play", hint: "Tap or drag to take a leader, which chases you. Tap again to let go." },
  inspect: { key: "i", hint: "Tap a boid to follow it and see what it senses." },
} satisfies Record<string, ToolInfo>;

export type Tool = keyof typeof table;
/** In the order of the toolbar. */
export const tools: Record<Tool, ToolInfo> = table;
export const toolNames = Object.keys(table) as Tool[];
