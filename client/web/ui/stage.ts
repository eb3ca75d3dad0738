import { h } from "./dom";

/** Where the flock is drawn. */
export class Stage {
  readonly canvases = { ground: h("canvas"), flock: h("canvas", { id: "flock" }), marks: h("canvas") };
  readonly element = h("div", { id: "stage", role: "img", "aria-label": "The flock" }, ...Object.values(this.canvases));
}
