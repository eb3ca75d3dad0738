// Placing a game's pieces.
import type { Thing } from "boids/v1/world";
import { between, length, minus, type Vec } from "../flock/space";
import { levelPoint } from "../input/picking";
import { type Preview, previewMs } from "../input/tool_controller";
import { tools } from "../input/tools";
import type { Session } from "../session/session";
import type { Camera } from "../view/camera";
import type { Pixel } from "../view/projection";
import type { Play } from "./play";

/** In the order of their buttons and keys. */
export const pieceHints = {
  wall: "Drag to draw a wall",
  light: "Click to place a light, which draws boids in",
  predator: "Click to release a predator",
};
export type Piece = keyof typeof pieceHints;
export const pieceNames = Object.keys(pieceHints) as Piece[];

/** A shorter drag is a tap. */
const shortestWallPixels = 8;

export class Pieces {
  /** Those that this member has placed, and needs no hint for. */
  readonly known = new Set<Piece>();
  #chosen: Piece | null = null;
  #stroke: { piece: Piece; from: Vec; to: Vec } | null = null;
  #placed = new Set<Thing>();

  constructor(
    private readonly session: Session,
    private readonly camera: Camera,
    private readonly play: Play,
  ) {}

  get areOffered(): boolean {
    const { player, game, phase } = this.play;
    return player !== undefined && game!.pieces > 0 && phase !== "results";
  }

  /** What the next press places. With a creature, a choice lasts for one piece, and then presses steer again. */
  get chosen(): Piece | null {
    return this.areOffered ? (this.#chosen ?? (this.play.steers ? null : "wall")) : null;
  }

  choose(piece: Piece): void {
    this.#chosen = this.play.steers && piece === this.#chosen ? null : piece;
  }

  get previews(): Preview[] {
    return [...this.#placed, this.#draft ?? []].flat().map((thing) => ({ thing }));
  }

  press(pixel: Pixel): void {
    const at = this.#pointAt(pixel);
    this.#stroke = this.chosen && { piece: this.chosen, from: at, to: at };
  }

  drag(pixel: Pixel): void {
    if (this.#stroke) this.#stroke.to = this.#pointAt(pixel);
  }

  abort(): void {
    this.#stroke = null;
  }

  async release(): Promise<void> {
    const [stroke, draft] = [this.#stroke, this.#draft];
    this.#stroke = null;
    if (!stroke || !draft) return;
    if (draft.to && length(minus(stroke.to, stroke.from)) * this.camera.scale < shortestWallPixels)
      return void this.known.delete("wall");
    this.known.add(stroke.piece);
    if (this.play.steers) this.#chosen = null;
    this.#placed.add(draft);
    await this.session.ask({ placePiece: { kind: draft.kind, at: draft.at, to: draft.to } });
    setTimeout(() => this.#placed.delete(draft), previewMs);
  }

  get #draft(): Thing | null {
    const { game } = this.play;
    if (!this.#stroke || !game) return null;
    const { piece, from, to } = this.#stroke;
    const kind = tools[piece].places!;
    const level = ({ x, y }: Vec): Thing["at"] => ({ x, y });
    if (piece !== "wall") return { id: 0, kind, at: level(to) };
    const end = between(from, to, Math.min(game.longestWall / length(minus(to, from)), 1));
    return { id: 0, kind, at: level(from), to: level(end) };
  }

  #pointAt(pixel: Pixel): Vec {
    const { camera } = this;
    return camera.space.inside(levelPoint(camera, pixel, camera.target));
  }
}
