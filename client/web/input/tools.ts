// The tools, which client/shared.json lists in the order of the toolbar.
import type { Thing_Kind as Kind } from "boids/v1/world";
import shared from "../../shared.json";
import type { Right } from "../session/replica";
import { forThisDevice } from "../words";

export type Tool = keyof typeof shared.tools;
export const tools = shared.tools as Record<
  Tool,
  { key: string; hint: string; onPage?: string; needs?: Right; places?: Kind }
>;
export const toolNames = Object.keys(tools) as Tool[];

export const hintOf = (tool: Tool): string => forThisDevice(`${tools[tool].hint} ${tools[tool].onPage ?? ""}`.trim());
