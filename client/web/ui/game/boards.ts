// What a room reads: the lobby, the code for latecomers, and the results.
import type { Player, Results } from "boids/v1/game";
import { series } from "../../draw/colours";
import type { Play } from "../../game/play";
import { type Standing, standingsOf } from "../../game/standings";
import type { Session } from "../../session/session";
import { counted, ordinal, shownValue } from "../../words";
import { type Component, h, rowsIn, setText } from "../dom";
import { invitation, type JoinCard } from "../join_card";
import { plot } from "../plot";
import { maxListed, standingRow, tinted } from "./scores";

const maxChips = 60;
const maxTrends = 4;
const podiumSteps = 3;

/** The newest people come first, so that each sees their own name arrive. */
function roster(id: string): { element: HTMLElement; show(players: Player[]): void } {
  const element = h("ul", { id, className: "roster" });
  const show = rowsIn<Pick<Player, "id" | "name" | "colour">>(element, ({ name, colour }) =>
    tinted(h("li", {}, h("bdi", {}, name)), colour),
  );
  const newest = (players: Player[]): Player[] => players.slice(-maxChips).reverse();
  return { element, show: (players) => show(newest(players).map(({ id, name, colour }) => ({ id, name, colour }))) };
}

/** For the room's screen. A player has the picture to practise in instead. */
export function lobbyBoard(session: Session, play: Play, card: JoinCard): Component {
  const [code, people, count] = [invitation(card, "lobby"), roster("joined"), h("h2")];
  const element = h("div", { id: "lobby", className: "board" }, code.element, h("div", {}, count, people.element));
  return {
    element,
    update() {
      const { players, isAdmin } = session.replica!;
      element.hidden = play.phase !== "lobby" || (play.player !== undefined && !isAdmin);
      if (element.hidden) return;
      const present = [...players.values()].filter((each) => !each.away);
      const joined = present.filter((each) => each.member);
      const bots = present.length - joined.length;
      code.element.hidden = !isAdmin;
      if (isAdmin) card.keepOpen();
      code.update();
      setText(count, counted(joined.length, "player") + (bots ? ` and ${counted(bots, "bot")}` : ""));
      people.show(joined);
    },
  };
}

/** The code, small. Only an admin has it, and it shows while `isWanted`. */
function smallCode(session: Session, card: JoinCard, id: string, isWanted = () => true): Component {
  const code = invitation(card, id);
  code.element.classList.add("small");
  return {
    element: code.element,
    update() {
      const shows = session.replica!.isAdmin && isWanted();
      if (shows) card.keepOpen();
      code.element.hidden = !shows || !card.invite;
      code.update();
    },
  };
}

export function latecomersCode(session: Session, play: Play, card: JoinCard): Component {
  const code = smallCode(session, card, "late", () => play.isInRound && !play.player);
  code.element.id = "late";
  return code;
}

function trendPlots({ trends }: Results): { element: HTMLElement; draw: () => void } {
  const plots = trends.slice(0, maxTrends).map(({ name, means }, i) => {
    const { element, draw } = plot(`the mean of ${name}`);
    const values = means.map(Number);
    const curve = { name: `${name} ${shownValue(values[0])} →`, colour: series[i], values };
    return { element, draw: () => draw([curve], [...values.keys()], { includes: [], shown: shownValue }) };
  });
  const title = h("h3", {}, "How they evolved");
  return {
    element: h("div", { id: "trends", hidden: !plots.length }, title, ...plots.map((each) => each.element)),
    draw: () => plots.forEach((each) => each.draw()),
  };
}

function ranking({ players, teams, winners }: Results, own: Player | undefined, unit: string): HTMLElement {
  const all = standingsOf(players, teams, own);
  const yours = all.find((each) => each.isOwn && each.kind === "player");
  const list = (id: string, some: Standing[]): HTMLElement => h("ol", { id }, ...some.map(standingRow));
  const best = all.slice(0, podiumSteps).filter(({ kind, score }) => score || kind === "team");
  const rest = list("runners-up", all.slice(best.length, maxListed));
  rest.className = "standings";
  const line = h("p", { id: "own-result" });
  if (yours) {
    line.dataset.player = String(yours.id);
    const score = h("strong", { "data-score": "" }, shownValue(yours.score));
    const start = yours.score ? `You are ${ordinal(yours.place)} of ${all.length}, with ` : "You end with ";
    line.append(start, score, ` ${unit}`);
  } else if (own?.team && teams.length > 1) {
    line.append(`You played for ${teams[own.team - 1]?.name}`);
  }
  const team = roster("winners");
  team.show(teams.length ? players.filter(({ id, member }) => member && winners.includes(id)) : []);
  return h("div", { id: "ranking" }, list("podium", best), team.element, line, rest);
}

export function resultsBoard(session: Session, play: Play, card: JoinCard): Component {
  const [headline, code] = [h("h2", { id: "headline", role: "status" }), smallCode(session, card, "results")];
  const body = h("div", { id: "outcome" });
  const element = h("div", { id: "results", className: "board", tabIndex: 0 }, headline, body);
  let shown = { key: "", width: 0, draw: (): void => {} };
  return {
    element,
    update() {
      const { results, scoreUnit, round } = play.game!;
      element.hidden = play.phase !== "results" || !results;
      if (element.hidden) return;
      const key = JSON.stringify([results, round, play.player?.id]);
      if (key !== shown.key) {
        const { element: trends, draw } = trendPlots(results!);
        setText(headline, results!.headline);
        body.replaceChildren(
          ranking(results!, play.player, scoreUnit),
          h("div", { id: "aside" }, trends, code.element),
        );
        shown = { key, width: 0, draw };
      }
      code.update();
      if (shown.width !== body.clientWidth) shown.draw();
      shown.width = body.clientWidth;
    },
  };
}
