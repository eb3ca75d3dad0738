// Puts the parts of the page together, and keeps them and the address bar up to date.
import { listenForGestures } from "../input/gestures";
import type { Member } from "../member";
import { hrefOf } from "../session/address";
import { header, toolbar } from "./bars";
import { type Component, h } from "./dom";
import { gameScreen } from "./game/screen";
import { JoinCard } from "./join_card";
import { joinScreen } from "./join_screen";
import { listenForKeys } from "./keys";
import { notices, toasts } from "./notices";
import { gallery } from "./panel/gallery";
import { Panel } from "./panel/panel";
import type { Stage } from "./stage";
import { ThingBox } from "./thing_box";
import { watchForDoubleTaps } from "./widgets";
import { zoneBar } from "./zone_bar";

/** For what changes with no event: counts, plots, and lines that have had their time. */
const refreshMs = 150;
const displayRetryMs = 10_000;

export class Page {
  readonly element = h("main");
  readonly #session: HTMLElement;
  readonly #parts: Component[];
  readonly #joinScreen: Component | null = null;
  #updatedAt = 0;

  /** `mistakes` are those of the looks in the address. */
  constructor(
    private readonly member: Member,
    stage: Stage,
    serverUrls: string[],
    mistakes: string[],
  ) {
    const { session } = member;
    const banners = notices(member, mistakes);
    const [card, scenarios] = [new JoinCard(session), gallery(session)];
    const game = gameScreen(member, stage.element, card, () => scenarios.open());
    const picture = h("div", { id: "picture" }, stage.element, game.element, banners.element);
    this.#session = h("div", { id: "session" }, picture);
    this.#parts = [banners, game];
    this.element.append(this.#session);
    if (member.isDisplay) {
      // Nobody is there to press a button, and the session may yet be made.
      setInterval(() => session.barrier?.kind === "no-session" && member.enter(session.address), displayRetryMs);
      return;
    }
    const panel = new Panel(member, card, scenarios);
    const [top, tools, feed] = [header(member, panel), toolbar(member), toasts(member, () => panel.showName())];
    this.#joinScreen = joinScreen(member, serverUrls);
    const [zones, thing] = [zoneBar(member), new ThingBox(member, banners.element)];
    this.#parts.push(top, tools, feed, panel, card, zones, thing);
    feed.element.append(zones.element);
    picture.append(feed.element, thing.element);
    this.#session.prepend(top.element, tools.element);
    this.#session.append(panel.element, card.element, scenarios.element);
    this.element.append(this.#joinScreen.element);
    stage.element.tabIndex = 0;
    listenForGestures(stage.element, member.tools);
    listenForKeys(member, card);
    watchForDoubleTaps();
    for (const type of ["click", "input", "change", "keydown", "pointerup", "resize"])
      addEventListener(type, () => member.noteChange());
  }

  update(now: number): void {
    const { member } = this;
    if (!member.hasChanged && now < this.#updatedAt + refreshMs) return;
    member.hasChanged = false;
    this.#updatedAt = now;
    const replica = member.session.isInside ? member.session.replica : null;
    this.#session.hidden = !replica && !member.isDisplay;
    this.#session.classList.toggle("in-game", member.play.fillsScreen);
    this.#session.classList.toggle("with-pieces", member.pieces.areOffered);
    document.title = replica ? `${replica.session} · ${replica.layout.scenario} · Boids` : "Boids";
    if (replica) this.#showAddress(replica.session);
    else this.element.querySelector<HTMLDialogElement>("dialog[open]")?.close();
    if (!this.#session.hidden) for (const part of this.#parts) part.update();
    this.#joinScreen?.update();
  }

  /** So that a reload, or a bookmark in the browser, leads to the same session. */
  #showAddress(session: string): void {
    const { address, replica } = this.member.session;
    const code = this.member.isDisplay && !replica?.isAdmin ? address.code : "";
    const href = hrefOf({ ...address, session, code }, location.search);
    if (href !== location.href) history.replaceState(null, "", href);
  }
}
