// The header and the toolbar.
import { hintOf, toolNames, tools } from "../input/tools";
import type { Member } from "../member";
import { capitalised, counted, lookingHint } from "../words";
import { type Component, h, setAttribute, setText } from "./dom";
import { iconButton } from "./icons";
import type { Panel } from "./panel/panel";

export function header(member: Member, panel: Panel): Component {
  const { session } = member;
  const title = h("h1", { id: "title" });
  const counts = h("div", { id: "counts" });
  const pause = iconButton("pause", "Pause", "Stop the clock for everyone (Space)", () => session.ask({ pause: {} }));
  const resume = iconButton("resume", "Resume", "Start the clock again (Space)", () => session.ask({ resume: {} }));
  const step = iconButton("step", "Step", "Run one tick (.)", () => session.ask({ step: { ticks: 1 } }));
  const leave = iconButton("leave", "Leave", "Leave, or join another session", () => session.leave());
  const toggle = iconButton("panel", "More", "The rules, the people and more", () => (panel.isOpen = !panel.isOpen));
  const game = iconButton("round", "Game", "Back to the game's screen (M)", () => (member.play.showsTools = false));
  return {
    element: h("header", {}, leave, h("div", { className: "grow" }, title, counts), game, pause, resume, step, toggle),
    update() {
      const { session: name, layout, members, pace, isAdmin } = session.replica!;
      const boids = member.snapshot
        ? counted(member.snapshot.totalBoids, "boid") + (member.isSampled ? " (some shown)" : "")
        : "";
      setText(title, `${name} · ${layout.scenario}`);
      setText(
        counts,
        session.isOnline ? [boids, counted(members.size, "member")].filter(Boolean).join(", ") : "Not connected",
      );
      const hadFocus = document.activeElement === pause || document.activeElement === resume;
      [pause.hidden, resume.hidden, step.hidden] = [!isAdmin || pace.paused, !isAdmin || !pace.paused, !isAdmin];
      if (hadFocus) (pace.paused ? resume : pause).focus();
      pause.disabled = resume.disabled = step.disabled = !session.isOnline;
      game.hidden = !member.play.game;
      setAttribute(toggle, "aria-expanded", panel.isOpen);
    },
  };
}

export function toolbar(member: Member): Component {
  const { session, tools: controller } = member;
  const buttons = toolNames.map((tool) =>
    iconButton(tool, capitalised(tool), `${hintOf(tool)} (${tools[tool].key})`, () => controller.choose(tool)),
  );
  const undo = iconButton("undo", "Undo", "Take back your own last edit (Ctrl+Z)", () => session.ask({ undo: {} }));
  const redo = iconButton("redo", "Redo", "Redo the edit that you took back (Ctrl+Y)", () => session.ask({ redo: {} }));
  const fit = iconButton("fit", "Fit", "Show the whole world, or the scenario's own view (F)", () => {
    member.fit();
    member.feed.tell(`Fit shows the whole world. Press it again for the scenario's own view. ${lookingHint()}`, false);
  });
  return {
    element: h("div", { id: "tools", role: "group", "aria-label": "Tools" }, ...buttons, undo, redo, fit),
    update() {
      // A barred tool can still be pressed, and then says why it is barred.
      toolNames.forEach((tool, i) => {
        setAttribute(buttons[i], "aria-pressed", controller.tool === tool);
        setAttribute(buttons[i], "aria-disabled", controller.whyNot(tool) !== "");
      });
      undo.disabled = redo.disabled = session.whyNot("edits") !== "";
    },
  };
}
