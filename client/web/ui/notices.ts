// What is written over the flock: lasting notices at the top, and the feed's newest lines at the bottom.
import { cssColour } from "../draw/colours";
import type { Member } from "../member";
import type { Line } from "../session/feed";
import { type Component, h, rowsIn, setOptions } from "./dom";
import { button, swatch } from "./widgets";

const toastMs = 6000;
const namingMs = 30_000;
const maxToasts = 3;

interface Notice {
  text: string;
  isTrouble?: boolean;
  action?: { label: string; act(): void };
}

function troubles({ session: { barrier, trouble, replica } }: Member): string[] {
  // Only a display shows a barrier here. It has no box for a code.
  if (barrier?.kind === "needs-code") return ["This flock needs an invite. Add its code to the address, after a #."];
  if (barrier)
    return [
      barrier.kind === "no-session" ? barrier.text : "The code in this address no longer lets anyone in, or is wrong.",
    ];
  if (trouble) return [`${trouble} Trying again…`];
  return replica?.pace.frozen
    ? ["The server has lost touch with its cluster. The flock flies on when it is back."]
    : [];
}

/** Each has a line of its own, so that none hides another. */
function states(member: Member): Notice[] {
  const { session, sharedView, zones, play } = member;
  const { replica } = session;
  if (!replica || !session.isOnline) return [];
  const { presenter, isFollowing, isPresenting } = sharedView;
  const all: Notice[] = [];
  const offer = (text: string, label: string, act: () => void): number => all.push({ text, action: { label, act } });
  if (session.hasUnstored)
    all.push({
      text: "Your change is made, but the server has not been able to save it. Trying again…",
      isTrouble: true,
    });
  if (replica.pace.paused) all.push({ text: "Paused" });
  else if (replica.pace.overloaded) all.push({ text: "The server is overloaded, so the world runs in slow motion." });
  // A game's screen has nothing to edit with.
  const lock = replica.whyNot(play.fillsScreen ? "play" : "rules");
  if (lock) all.push({ text: lock });
  if (play.player) return all;
  if (zones.pending instanceof File) all.push({ text: `Tracing “${zones.pending.name}”…` });
  if (isPresenting) offer("Everyone is asked to follow your view.", "End it", () => sharedView.stop());
  if (presenter && isFollowing) offer(`You are following ${presenter.name}.`, "Look away", () => member.startOver());
  if (presenter && !isFollowing) offer(`${presenter.name} is showing something.`, "Follow", () => sharedView.follow());
  return all;
}

export function notices(member: Member, mistakes: string[]): Component {
  const element = h("div", { id: "notices", role: "status" });
  const show = rowsIn<Notice>(element, ({ text, isTrouble, action }) =>
    h(
      "div",
      { className: isTrouble ? "trouble" : "" },
      h("span", {}, text),
      ...(action ? [button(action.label, () => action.act())] : []),
    ),
  );
  const dismiss = member.isDisplay ? undefined : { label: "OK", act: () => mistakes.shift() };
  return {
    element,
    update: () =>
      show([
        ...troubles(member).map((text) => ({ text, isTrouble: true })),
        ...mistakes.slice(0, member.isDisplay ? 4 : 1).map((text) => ({ text, isTrouble: true, action: dismiss })),
        ...(member.isDisplay ? [] : states(member)),
      ]),
  };
}

export function feedRow({ author, text, isRefusal }: Line): HTMLElement {
  const by = author ? [swatch(cssColour(author.colour)), h("bdi", {}, author.name), " "] : [];
  return h("p", { className: isRefusal ? "refusal" : "" }, ...by, text);
}

/** Below them is the choice of a species to spawn, when there is one, and at first a guest is asked for a name. */
export function toasts(member: Member, showName: () => void): Component {
  const { tools: controller, session, feed } = member;
  const lines = h("div", { id: "feed", role: "log" });
  const show = rowsIn<Line>(lines, feedRow, (each) => each);
  const species = h("select", {
    id: "spawned",
    "aria-label": "Species to spawn",
    onchange: () => (controller.species = species.value),
  });
  const naming = button("Give your name", showName, "accent");
  let firstShownAt = 0;
  const element = h("div", { id: "toasts" }, lines, naming, species);
  return {
    element,
    update() {
      element.classList.toggle("editing", controller.tool === "zone" || controller.selected !== null);
      if (!firstShownAt) feed.tell(controller.hintFor(controller.tool), false);
      firstShownAt ||= Date.now();
      naming.hidden = !/^guest \d+( \(\d+\))?$/.test(session.name) || Date.now() > firstShownAt + namingMs;
      // What the page says to this member is not pushed out by what others do.
      const recent = feed.lines.filter((each) => Date.now() < each.time + toastMs);
      show(recent.filter((each, i) => !each.author || i >= recent.length - maxToasts));
      const names = session.replica!.speciesNames;
      species.hidden = controller.tool !== "spawn" || names.length < 2;
      setOptions(
        species,
        [["", "Spawn every species"], ...names.map((name) => [name, `Spawn ${name}`])],
        controller.species,
      );
    },
  };
}
