// What lies over the picture while a game has the whole screen.
import { pieceHints, pieceNames } from "../../game/pieces";
import { Sound } from "../../game/sound";
import type { Member } from "../../member";
import { capitalised, clockTime, forThisDevice, hasMouse } from "../../words";
import { type Component, h, setAttribute, setText } from "../dom";
import { icon, iconButton } from "../icons";
import type { JoinCard } from "../join_card";
import { nameBox } from "../name_box";
import { actionRow, gameActions, hasSound } from "./actions";
import { latecomersCode, lobbyBoard, resultsBoard } from "./boards";
import { gameMenu } from "./menu";
import { pad } from "./pad";
import { liveScores } from "./scores";

const hurrySeconds = 5;

function hintFor({ play, pieces, steering }: Member): string {
  const { chosen } = pieces;
  if (play.phase === "results") return "";
  if (chosen) return pieces.known.has(chosen) ? "" : forThisDevice(pieceHints[chosen]);
  if (!play.steers || steering.hasSteered) return "";
  return hasMouse() ? "Steer with the mouse, the arrows or WASD" : "Drag your thumb anywhere to steer";
}

function pieceBar({ play, pieces }: Member): Component {
  // A finger that comes while another steers makes no click.
  const buttons = pieceNames.map((piece, i) =>
    h(
      "button",
      {
        type: "button",
        className: "tool",
        title: `${pieceHints[piece]} (${i + 1})`,
        "data-piece": piece,
        onpointerdown: () => pieces.choose(piece),
        onclick: ({ detail }) => detail || pieces.choose(piece),
      },
      icon(piece),
      capitalised(piece),
    ),
  );
  const count = h("small", { id: "pieces-placed" });
  const element = h("div", { id: "pieces", role: "group", "aria-label": "Pieces" }, ...buttons, count);
  return {
    element,
    update() {
      element.hidden = !pieces.areOffered;
      pieceNames.forEach((piece, i) => setAttribute(buttons[i], "aria-pressed", pieces.chosen === piece));
      setText(count, `${play.player?.pieces.length} of ${play.game!.pieces} placed`);
    },
  };
}

function controls(member: Member, card: JoinCard, showScenarios: () => unknown): Component[] {
  const { session, play } = member;
  const openMenu = (): void => menu.element.showModal();
  const actions = gameActions(member, { scenarios: showScenarios, players: openMenu, card: () => card.open() });
  const menu = gameMenu(session, actions);
  const corner = actionRow(actions, ["Stop"]);
  corner.element.id = "corner";
  corner.element.append(iconButton("menu", "Menu", "Your name, the sound, watching and leaving", openMenu));
  const between = actionRow(actions, [
    "Start",
    "Play again",
    "Lobby",
    "Other game",
    "Players",
    "Save results",
    "Play",
    "Just watch",
    "Mute",
    "Sound on",
  ]);
  const [name, hint] = [nameBox(session, "player-name"), h("p", { id: "hint", role: "status" })];
  const watching = actionRow(actions, ["Play"]);
  const foot: Component = {
    element: h("div", { id: "foot" }, hint, name.element, between.element, watching.element),
    update() {
      const { isAdmin } = session.replica!;
      setText(hint, isAdmin && play.phase === "lobby" ? "" : hintFor(member));
      name.element.hidden = isAdmin || !play.player || play.phase !== "lobby";
      between.element.hidden = !isAdmin || play.isInRound;
      watching.element.hidden = isAdmin;
      for (const part of [name, between, watching]) part.update();
    },
  };
  return [corner, foot, pieceBar(member), menu];
}

export function gameScreen(
  member: Member,
  stage: HTMLElement,
  card: JoinCard,
  showScenarios: () => unknown,
): Component {
  const { session, play, isDisplay } = member;
  const [clock, goal] = [h("div", { id: "clock", role: "timer" }), h("h1", { id: "goal" })];
  const [waiting, countdown] = [h("p", { id: "waiting" }), h("div", { id: "countdown" })];
  const parts = [
    liveScores(session, play),
    lobbyBoard(session, play, card),
    latecomersCode(session, play, card),
    resultsBoard(session, play, card),
    ...(isDisplay ? [] : controls(member, card, showScenarios)),
  ];
  const element = h(
    "div",
    { id: "game" },
    isDisplay ? "" : pad(member, stage),
    h("div", { id: "top" }, clock, goal, waiting),
    countdown,
    ...parts.map((part) => part.element),
  );
  const sound = new Sound();
  const wakeSound = (): unknown => play.game && hasSound(member) && sound.wake();
  for (const type of ["click", "keydown", "touchend"]) addEventListener(type, wakeSound);
  return {
    element,
    update() {
      const { game, phase, secondsLeft: seconds, fillsScreen } = play;
      element.hidden = !fillsScreen;
      if (isDisplay) wakeSound();
      sound.update(play, fillsScreen && hasSound(member));
      if (!fillsScreen) return element.querySelector("dialog")?.close();
      setAttribute(element, "data-phase", phase);
      setAttribute(element, "data-part", play.player ? "player" : "spectator");
      setText(goal, game!.goal);
      setText(clock, play.isInRound ? clockTime(phase === "playing" ? (seconds ?? 0) : game!.seconds) : "");
      clock.classList.toggle("hurry", phase === "playing" && seconds !== null && seconds <= hurrySeconds);
      const next =
        seconds !== null ? `Starts in ${seconds}` : session.replica!.isAdmin ? "" : "The host will start soon";
      setText(waiting, phase === "lobby" ? next : "");
      const count = phase === "countdown" && seconds ? String(seconds) : "";
      if (count && count !== countdown.textContent) countdown.animate({ scale: [1.5, 1], opacity: [0, 1] }, 200);
      setText(countdown, count);
      for (const part of parts) part.update();
    },
  };
}
