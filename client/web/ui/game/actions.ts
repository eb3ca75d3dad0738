// The buttons of the game's screen. Each shows only while it makes sense.
import type { Member } from "../../member";
import { changeLooks } from "../../view/looks";
import { type Component, h } from "../dom";
import { saveFile, singleButton } from "../widgets";

export interface Dialogs {
  scenarios(): unknown;
  players(): unknown;
  card(): unknown;
}

interface Action {
  isOffered(): boolean;
  act(): unknown;
  isMain?: boolean;
}

/** Left to itself, it is on for those who may have the room's screen. */
export function hasSound({ looks, session, play, isDisplay }: Member): boolean {
  return looks.sound === "auto" ? !isDisplay && (session.replica!.isAdmin || !play.player) : looks.sound === "on";
}

export function gameActions(member: Member, dialogs: Dialogs) {
  const { session, play, looks } = member;
  const isAdmin = (): boolean => session.replica!.isAdmin;
  const mayPlay = (): boolean => !session.replica!.whyNot("play");
  const start = (): unknown => session.ask({ startRound: {} });
  const stop = (): unknown => session.ask({ stopRound: {} });
  const save = async (): Promise<void> => {
    const { game } = await session.ask({ getGame: {} });
    const name = `${session.replica!.layout.scenario}-round-${game?.game?.round}.csv`;
    if (game?.csv) saveFile(name, `data:text/csv;charset=utf-8,${encodeURIComponent(game.csv)}`);
  };
  return {
    Start: { isOffered: () => isAdmin() && play.phase === "lobby", act: start, isMain: true },
    "Play again": { isOffered: () => isAdmin() && play.phase === "results", act: start, isMain: true },
    Stop: { isOffered: () => isAdmin() && play.isInRound, act: stop },
    Lobby: { isOffered: () => isAdmin() && play.phase === "results", act: stop },
    "Other game": { isOffered: isAdmin, act: () => dialogs.scenarios() },
    Players: { isOffered: isAdmin, act: () => dialogs.players() },
    "Join card": { isOffered: isAdmin, act: () => dialogs.card() },
    "Save results": { isOffered: () => isAdmin() && play.game!.results !== undefined, act: save },
    Tools: { isOffered: isAdmin, act: () => (play.showsTools = true) },
    Play: { isOffered: () => mayPlay() && play.watches, act: () => (play.watches = false) },
    "Just watch": { isOffered: () => mayPlay() && !play.watches, act: () => (play.watches = true) },
    Mute: { isOffered: () => hasSound(member), act: () => changeLooks(looks, { sound: "off" }) },
    "Sound on": { isOffered: () => !hasSound(member), act: () => changeLooks(looks, { sound: "on" }) },
    Leave: { isOffered: () => true, act: () => session.leave() },
  } satisfies Record<string, Action>;
}

export type Actions = ReturnType<typeof gameActions>;

export function actionRow(actions: Record<keyof Actions, Action>, labels: (keyof Actions)[]): Component {
  const buttons = labels.map((label) =>
    singleButton(label, () => actions[label].act(), actions[label].isMain ? "accent" : ""),
  );
  return {
    element: h("div", { className: "actions" }, ...buttons),
    update: () => labels.forEach((label, i) => (buttons[i].hidden = !actions[label].isOffered())),
  };
}
