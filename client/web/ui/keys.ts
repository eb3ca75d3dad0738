// The keyboard, with the viewer's keys.
import { pieceNames } from "../game/pieces";
import { toolNames, tools } from "../input/tools";
import type { Member } from "../member";
import type { JoinCard } from "./join_card";
import { keyOf } from "./widgets";

const panPixels = 60;
const zoomStep = 1.25;

type Actions = Record<string, (() => unknown) | undefined>;

function adminActions({ session, play }: Member, card: JoinCard): Actions {
  return {
    " ": () => session.ask(session.replica!.pace.paused ? { resume: {} } : { pause: {} }),
    ".": () => session.ask({ step: { ticks: 1 } }),
    q: () => card.open(),
    m: () => (play.showsTools = !play.showsTools),
  };
}

/** Besides those that steer. */
function gameActions({ session, play, pieces }: Member): Actions {
  return {
    ...Object.fromEntries(pieceNames.map((piece, i) => [i + 1, () => pieces.choose(piece)])),
    ...(session.replica!.isAdmin && !play.isInRound && { enter: () => session.ask({ startRound: {} }) }),
  };
}

function toolActions(member: Member): Actions {
  const { session, camera, inspector, sharedView, tools: controller } = member;
  const pan = (x: number, y: number) => () => controller.look({ x: x * panPixels, y: y * panPixels }, true);
  const remove = (): unknown => controller.selected && controller.selection.remove();
  const replica = session.replica!;
  return {
    ...Object.fromEntries(toolNames.map((tool) => [tools[tool].key.toLowerCase(), () => controller.choose(tool)])),
    "ctrl z": () => session.ask({ undo: {} }),
    "ctrl y": () => session.ask({ redo: {} }),
    f: () => member.fit(),
    d: () => member.chooseViewpoint("ground"),
    a: () => member.chooseViewpoint("above"),
    t: () => member.chooseViewpoint("follow"),
    y: () => member.chooseViewpoint("ride"),
    n: () => inspector.pick(),
    "+": () => camera.zoomBy(zoomStep),
    "=": () => camera.zoomBy(zoomStep),
    "-": () => camera.zoomBy(1 / zoomStep),
    arrowleft: pan(1, 0),
    arrowright: pan(-1, 0),
    arrowup: pan(0, 1),
    arrowdown: pan(0, -1),
    delete: remove,
    backspace: remove,
    escape: () => {
      if (controller.selected) return controller.selection.choose(null);
      sharedView.lookAway();
      inspector.drop();
    },
    j: () =>
      sharedView.isPresenting
        ? sharedView.stop()
        : sharedView.presenter || !replica.isAdmin
          ? sharedView.follow()
          : sharedView.summon(),
  };
}

export function listenForKeys(member: Member, card: JoinCard): void {
  addEventListener("keydown", (event) => {
    const target = event.target as Element;
    const [key, hasCtrl] = [keyOf(event), event.ctrlKey || event.metaKey];
    if (!member.session.isInside || event.altKey) return;
    if (key === "escape" && document.querySelector("dialog[open]")) return;
    // Typing is left to a box, and Space, Enter and the arrows to whatever control has the focus.
    const isForBox = !hasCtrl || !target.matches("[data-shows=session]");
    if (
      (isForBox && target.closest("dialog, textarea, input:not([type=range], [type=checkbox])")) ||
      (!hasCtrl && target.closest("select"))
    )
      return;
    if ((key === " " || key === "enter" || key.startsWith("arrow")) && target.closest("button, aside")) return;
    const actions = {
      ...(member.play.fillsScreen ? gameActions(member) : toolActions(member)),
      ...(member.session.replica!.isAdmin && adminActions(member, card)),
    };
    const action = actions[hasCtrl ? `ctrl ${key === "z" && event.shiftKey ? "y" : key}` : key];
    if (!action) return;
    event.preventDefault();
    action();
    member.noteChange();
  });
}
