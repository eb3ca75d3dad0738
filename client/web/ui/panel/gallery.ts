// The dialog that shows the server's scenarios, and starts the one that is chosen.
import type { Scenarios_Entry as Scenario } from "boids/v1/requests";
import type { Session } from "../../session/session";
import { h } from "../dom";
import { block, dialog, unlessDoubleTap } from "../widgets";

export interface Gallery {
  element: HTMLDialogElement;
  open(): Promise<void>;
}

export function gallery(session: Session): Gallery {
  const cards = block();
  const element = dialog("Scenarios", "gallery", cards);
  const card = ({ name, title, description }: Scenario): HTMLElement => {
    const picture = h("img", {
      alt: "",
      loading: "lazy",
      src: `${session.address.server}gallery/${encodeURIComponent(name)}.png`,
    });
    const onclick = (): void => {
      element.close();
      void session.ask({ reset: { builtin: name } });
    };
    return h(
      "button",
      { "data-scenario": name, onclick: unlessDoubleTap(onclick) },
      picture,
      h("b", {}, title),
      " ",
      h("small", {}, description),
    );
  };
  return {
    element,
    async open() {
      const { scenarios } = await session.ask({ listScenarios: {} });
      if (!scenarios || element.open) return;
      cards.replaceChildren(
        ...scenarios.scenarios.flatMap((each, i, all) =>
          each.group && each.group !== all[i - 1]?.group ? [h("h3", {}, each.group), card(each)] : [card(each)],
        ),
      );
      element.showModal();
      // A host who asks for another game finds it beside the present one.
      const present = scenarios.scenarios.findIndex(({ name }) => name === session.replica?.layout.scenario);
      if (session.replica?.game) cards.querySelectorAll("button")[present]?.scrollIntoView({ block: "center" });
    },
  };
}
