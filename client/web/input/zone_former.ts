// Has the server trace a word or a picture: into a new zone, or as the new shape of the selected one.
import type { Drawing } from "boids/v1/requests";
import type { Box, Thing } from "boids/v1/world";
import { boxRound, Figure, grown, middleOf } from "../flock/figure";
import type { Feed } from "../session/feed";
import type { Sent } from "../session/messages";
import { pictureFrom, type UnusableFile } from "../session/pictures";
import type { ToolController } from "./tool_controller";

/** A band of the picture that is lower than this share of it is too low for a word. */
const lowestBand = 0.15;

const withMargin = (box: Box): Box => grown(box, -box.width / 10, -box.height / 10);

/** It stays the same while the zone is only moved. */
function shapeKey(thing: Thing): string {
  const { width, height } = Figure.of(thing).box;
  return [thing.id, width.toPrecision(3), height.toPrecision(3)].join();
}

export class ZoneFormer {
  /**
   * The box that each shape was fitted into, from the shape's middle. A shape fills its box only one way, so
   * each would be smaller than the last if it were fitted into that one's bounds.
   */
  readonly #boxes = new Map<string, Box>();

  constructor(
    private readonly tools: ToolController,
    private readonly feed: Feed,
    private readonly lookFromAbove: () => void,
  ) {}

  /** The zone that the next word or picture replaces. */
  get replaced(): Thing | null {
    const { thing } = this.tools.selection;
    return thing?.zone ? thing : null;
  }

  /** Whether the server took it. */
  async form(source: Sent<Drawing>): Promise<boolean> {
    const { session, selection, does } = this.tools;
    const old = this.replaced;
    const box = old ? this.#boxOf(old) : this.#freeBox();
    const drawing = { ...source, box };
    const { things } = await (old
      ? selection.change({ drawing })
      : session.ask({ place: { thing: { kind: "KIND_ZONE", zone: { does } }, drawing } }));
    const zone = things?.things[0];
    if (!zone) return false;
    this.#boxes.set(shapeKey(zone), { ...box, left: box.left - zone.at!.x, top: box.top - zone.at!.y });
    selection.choose(zone);
    if (!this.#readsWords) this.lookFromAbove();
    return true;
  }

  async open(file: File): Promise<void> {
    const picture = await pictureFrom(file, this.tools.session.roomInARequest).catch(({ message }: UnusableFile) =>
      this.feed.tell(message, true),
    );
    if (picture) await this.form({ picture });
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

  #boxOf(zone: Thing): Box {
    const { box, radius, isOutline } = Figure.of(zone);
    const { x, y } = middleOf(box);
    const known = this.#boxes.get(shapeKey(zone));
    if (isOutline && !known) return box;
    // A disc is too small for a word, so it only says where the middle is.
    const { width, height } = withMargin(this.#seenBox);
    const wanted = known ?? { left: -width / 2, top: -height / 2, width, height };
    const own = { ...wanted, left: wanted.left + x, top: wanted.top + y };
    // It shrinks about its middle until it is within the world.
    const { size } = this.tools.camera.space;
    const excess = (start: number, side: number, most: number, least: number): number =>
      Math.min(Math.max(-start, start + side - most, 0), Math.max((side - least) / 2, 0));
    return grown(
      own,
      -excess(own.left, own.width, size.x, box.width + 2 * radius),
      -excess(own.top, own.height, size.y, box.height + 2 * radius),
    );
  }
}
