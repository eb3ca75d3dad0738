// The World tab: scenarios, the clock's speed, bookmarks and species.
import type { Bookmark, Species } from "boids/v1/world";
import { cssColour } from "../../draw/colours";
import type { Member } from "../../member";
import type { Ask } from "../../session/messages";
import type { Session } from "../../session/session";
import { counted, sentence } from "../../words";
import { type Component, h, rowsIn, setOptions, setText } from "../dom";
import { block, button, carefulButton, heading, item, labelled, line, note, singleButton, swatch } from "../widgets";
import type { Gallery } from "./gallery";
import { openScenario, saveScenario } from "./scenario_files";

const usualSpeeds = [0.1, 0.25, 0.5, 1, 2, 4, 10];

/** A box for a name, which keeps its text until the server has taken it. */
function adder(session: Session, id: string, label: string, requestFor: (name: string) => Ask): HTMLElement {
  const box = h("input", {
    id,
    className: "grow",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    autocapitalize: "off",
  });
  const add = async (): Promise<void> => {
    if (!(await session.ask(requestFor(box.value.trim()))).error) box.value = "";
  };
  box.required = true;
  return h(
    "form",
    {
      className: "line",
      onsubmit: (event) => {
        event.preventDefault();
        void add();
      },
    },
    box,
    h("button", {}, "Add"),
  );
}

function adminPart(member: Member, scenarios: Gallery): Component {
  const { session } = member;
  const file = h("input", { id: "scenario-file", type: "file", multiple: true, hidden: true });
  file.onchange = () => file.files?.[0] && openScenario(member, [...file.files]).finally(() => (file.value = ""));
  const speed = h("select", {
    id: "speed",
    onchange: () => void session.ask({ configure: { speed: Number(speed.value) } }),
  });
  const bookmarks = h("ul", { id: "bookmarks" });
  const showBookmarks = rowsIn<Bookmark>(bookmarks, ({ name, scenario, boids, fault }) =>
    item(
      name,
      fault ? sentence(fault) : `${scenario}, ${counted(boids, "boid")}`,
      Object.assign(
        singleButton("Restore", () => session.ask({ restoreBookmark: { name } })),
        { disabled: fault !== "" },
      ),
      carefulButton("Remove", () => session.ask({ removeBookmark: { name } })),
    ),
  );
  const controls = h(
    "fieldset",
    {},
    line(
      button("Scenarios…", () => scenarios.open(), "accent grow"),
      button("Open a file…", () => file.click(), "grow"),
      file,
    ),
    note("If a scenario file names pictures, choose them along with it."),
    line(
      singleButton("Restart", () => session.ask({ reset: {} }), "grow"),
      singleButton("Restore last", () => session.ask({ restore: {} }), "grow"),
    ),
    note(
      "Restart starts the boids anew. Restore last brings back the world from before the last restart, scenario or bookmark.",
    ),
    labelled("Speed of the clock", speed),
    heading("Bookmarks"),
    bookmarks,
    adder(session, "new-bookmark", "Name a new bookmark", (name) => ({ addBookmark: { name } })),
  );
  return {
    element: controls,
    update() {
      const { policy, bookmarks: all, isAdmin } = session.replica!;
      const now = policy.speed ?? 1;
      [controls.hidden, controls.disabled] = [!isAdmin, !session.isOnline];
      setOptions(
        speed,
        [...new Set([...usualSpeeds, now])].sort((a, b) => a - b).map((each) => [`${each}`, `${each}×`]),
        `${now}`,
      );
      showBookmarks(all);
    },
  };
}

export function worldTab(member: Member, scenarios: Gallery): Component {
  const { session } = member;
  const admin = adminPart(member, scenarios);
  const remark = note();
  const clear = singleButton("Clear placed things", () => session.ask({ clear: {} }), "grow");
  const list = h("ul", { id: "species-list" });
  const showSpecies = rowsIn<Species>(list, ({ name, colour }) =>
    h(
      "li",
      { className: "line" },
      swatch(cssColour(colour)),
      h("span", { className: "grow" }, name),
      singleButton("Remove", () => session.ask({ removeSpecies: { name } })),
    ),
  );
  const species = h(
    "fieldset",
    {},
    heading("Species"),
    list,
    adder(session, "new-species", "Name a new species", (name) => ({
      addSpecies: { name: name.normalize().replace(/\s+/g, "-") },
    })),
  );
  return {
    element: block(
      remark,
      admin.element,
      species,
      heading("This world"),
      line(
        clear,
        button("Save as a file", () => saveScenario(session), "grow"),
      ),
    ),
    update() {
      admin.update();
      setText(remark, session.replica!.isAdmin ? "" : "Only an admin can choose another scenario.");
      showSpecies(session.replica!.layout.species);
      for (const remove of list.querySelectorAll("button")) remove.hidden = list.children.length === 1;
      species.disabled = session.whyNot("rules") !== "";
      clear.disabled = session.whyNot("edits") !== "";
    },
  };
}
