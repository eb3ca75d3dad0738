// Has the server trace a word or a picture: into a new zone, or as the new shape of the selected one.
import type { Drawing } from "boids/v1/requests";
import type { Box, Thing } from "boids/v1/world";
import { boxRound, Figure, grown } from "../flock/figure";
import type { Feed } from "../session/feed";
import type { Sent } from "../session/messages";
import { pictureFrom, type UnusableFile } from "../session/pictures";
import type { ToolController } from "./tool_controller";

/** A band of the picture that is lower than this share of it is too low for a word. */
const lowestBand = 0.15;

const withMargin = (box: Box): Box => grown(box, -box.width / 10, -box.height / 10);

export class ZoneFormer {
  /** The last word or picture that was chosen, until it is formed or refused. */
  pending: string | File | null = null;
  /** Requests go one at a time, since each must know of the zone that the last one made. */
  #lastRequest = Promise.resolve(false);

  constructor(
    private readonly tools: ToolController,
    private readonly feed: Feed,
    private readonly lookFromAbove: () => void,
  ) {}

  /** The zone that the next word or picture replaces: the selected one, if it does what the list says. */
  get replaced(): Thing | null {
    const { thing } = this.tools.selection;
    return thing?.zone?.does === this.tools.does ? thing : null;
  }

  /** Whether the server took it. A later choice takes the place of one that is not yet sent. */
  async form(choice: string | File): Promise<boolean> {
    if (choice === this.pending) return false;
    this.pending = choice;
    const source = typeof choice === "string" ? { text: choice } : await this.#read(choice);
    this.#lastRequest = this.#lastRequest.then(() => source !== null && choice === this.pending && this.#send(source));
    const isTaken = await this.#lastRequest;
    if (choice === this.pending) this.pending = null;
    return isTaken;
  }

  async #read(file: File): Promise<Sent<Drawing> | null> {
    try {
      return { picture: await pictureFrom(file, this.tools.session.roomInARequest) };
    } catch (error) {
      if (file === this.pending) this.feed.tell((error as UnusableFile).message, true);
      return null;
    }
  }

  async #send(source: Sent<Drawing>): Promise<boolean> {
    const { session, selection, does } = this.tools;
    if (!session.replica) return false;
    const old = this.replaced;
    // With no box, the server keeps an outline's height and middle.
    const box = !old ? this.#freeBox() : Figure.of(old).isOutline ? undefined : this.#boxRoundDisc(old);
    const drawing = { ...source, box };
    const { things } = await (old
      ? selection.change({ drawing })
      : session.ask({ place: { thing: { kind: "KIND_ZONE", zone: { does } }, drawing } }));
    const zone = things?.things[0];
    if (!zone) return false;
    selection.choose(zone);
    if (!this.#readsWords) this.lookFromAbove();
    return true;
  }

  /** Whether the camera looks straight down, with the top of the map at the top. */
  get #readsWords(): boolean {
    const { right, down } = this.tools.camera.projection.axes;
    return Math.min(right.x, down.y) > 0.99;
  }

  /** The part of the world that is in the picture, or will be once the camera has turned. */
  get #seenBox(): Box {
    const { projection, space, width, height } = this.tools.camera;
    if (!this.#readsWords) return { left: 0, top: 0, width: space.size.x, height: space.size.y };
    const corners = [
      { x: 0, y: 0 },
      { x: width, y: height },
    ];
    return boxRound(corners.map((pixel) => space.inside(projection.beside(pixel, space.centre))));
  }

  /** Above or below the shapes that boids already form, if there is room. */
  #freeBox(): Box {
    const seen = this.#seenBox;
    const bottom = seen.top + seen.height;
    const taken = [...this.tools.session.replica!.things.values()]
      .filter(({ zone }) => zone?.does === "DOES_GATHER" && zone.outline.length)
      .map((thing) => Figure.of(thing).box)
      .filter(({ left, top, width }) => left < seen.left + seen.width && left + width > seen.left && top < bottom)
      .sort((a, b) => a.top - b.top);
    let [band, from] = [{ ...seen, height: 0 }, seen.top];
    for (const { top, height } of [...taken, { top: bottom, height: 0 }]) {
      if (top - from > 0.99 * band.height) band = { ...seen, top: from, height: top - from };
      from = Math.max(from, top + height);
    }
    return withMargin(band.height > lowestBand * seen.height ? band : seen);
  }

  /** A disc is too small for a word, so it only says where the middle is. */
  #boxRoundDisc(disc: Thing): Box {
    const { box, radius } = Figure.of(disc);
    const { width, height } = withMargin(this.#seenBox);
    const { size } = this.tools.camera.space;
    const half = (side: number, middle: number, most: number): number =>
      Math.min(side / 2, Math.max(Math.min(middle, most - middle), radius));
    return grown(box, half(width, box.left, size.x), half(height, box.top, size.y));
  }
}
