// Scores as people read them. Each has `data-score`, within an element that has its `data-player` or `data-team`.
import { cssColour } from "../../draw/colours";
import type { Play } from "../../game/play";
import { type Standing, standingsOf } from "../../game/standings";
import type { Session } from "../../session/session";
import { ordinal, shownValue } from "../../words";
import { type Component, h, rowsIn, setAttribute, setText } from "../dom";

export const maxListed = 10;

export function tinted(element: HTMLElement, colour: number): HTMLElement {
  element.style.setProperty("--own", cssColour(colour));
  return element;
}

export function standingRow({ kind, id, name, colour, score, outOf, place, isOwn }: Standing): HTMLElement {
  const row = h(
    "li",
    { className: isOwn ? "own" : "", "data-place": String(place) },
    h("span", { className: "place" }, String(place)),
    h("bdi", {}, name),
    h(
      "span",
      { className: "points" },
      h("strong", { "data-score": "" }, shownValue(score)),
      outOf === undefined ? "" : h("small", {}, ` of ${shownValue(outOf)}`),
    ),
  );
  row.dataset[kind] = String(id);
  if (outOf) row.style.setProperty("--share", `${(100 * score) / outOf}%`);
  return tinted(row, colour);
}

/** While a round is played: this member's own score, and the best. */
export function liveScores(session: Session, play: Play): Component {
  const [score, detail] = [h("strong", { "data-score": "" }), h("span")];
  const own = h("div", { id: "own-score" }, score, detail);
  const list = h("ol", { id: "standings", className: "standings" });
  const showList = rowsIn<Standing>(list, standingRow);
  const element = h("div", { id: "scores" }, own, list);
  let last = { score: 0, animation: undefined as Animation | undefined };
  return {
    element,
    update() {
      element.hidden = !play.isInRound;
      if (element.hidden) return;
      const { teams, scoreUnit } = play.game!;
      const all = standingsOf(session.replica!.players.values(), teams, play.player);
      const yours = all.find((each) => each.isOwn);
      const isAlone = yours?.kind === "player";
      list.hidden = all.length === 1 && yours !== undefined;
      own.hidden = !yours;
      showList(all.slice(0, maxListed).filter((each) => each.score || teams.length));
      if (!yours) return;
      const place = isAlone && yours.score ? `\n${ordinal(yours.place)} of ${all.length}` : "";
      const team = teams.length > 1 ? `\nYou are ${yours.name}` : "";
      const outOf = yours.outOf === undefined ? "" : `\nof ${shownValue(yours.outOf)}`;
      own.removeAttribute(isAlone ? "data-team" : "data-player");
      setAttribute(tinted(own, yours.colour), `data-${yours.kind}`, String(yours.id));
      setText(score, shownValue(yours.score));
      setText(detail, scoreUnit + outOf + place + team);
      const pops = yours.score > last.score && last.animation?.playState !== "running";
      const animation = pops ? score.animate({ scale: [1.35, 1], color: ["#fff", "var(--own)"] }, 350) : last.animation;
      last = { score: yours.score, animation };
    },
  };
}
