// The panel beside or below the flock, with its tabs.
import type { Member } from "../../member";
import { type Component, h, setAttribute } from "../dom";
import type { JoinCard } from "../join_card";
import { FormulasTab } from "./formulas";
import type { Gallery } from "./gallery";
import { inspectTab } from "./inspect";
import { lookTab } from "./look";
import { peopleTab } from "./people";
import { plotsTab } from "./plots";
import { RulesTab } from "./rules";
import { worldTab } from "./world";

export class Panel implements Component {
  readonly element: HTMLElement;
  isOpen = innerWidth >= 1000;
  readonly #tabs: { button: HTMLElement; page: HTMLElement; content: Component }[];
  #chosen = 0;
  #picks = 0;

  constructor(
    private readonly member: Member,
    card: JoinCard,
    scenarios: Gallery,
  ) {
    const contents = {
      Rules: new RulesTab(member),
      Formulas: new FormulasTab(member.session),
      World: worldTab(member, scenarios),
      People: peopleTab(member, card),
      Look: lookTab(member),
      Plots: plotsTab(member),
      Inspect: inspectTab(member),
    };
    this.#tabs = Object.entries(contents).map(([name, content], i) => {
      const id = name.toLowerCase();
      const button = h(
        "button",
        { id: `${id}-tab`, role: "tab", "aria-controls": `${id}-page`, onclick: () => (this.#chosen = i) },
        name,
      );
      const page = h(
        "div",
        { id: `${id}-page`, role: "tabpanel", "aria-labelledby": button.id, tabIndex: 0 },
        content.element,
      );
      return { button, page, content };
    });
    const list = h(
      "div",
      { role: "tablist", onkeydown: ({ key }) => this.#step(key) },
      ...this.#tabs.map((tab) => tab.button),
    );
    this.element = h("aside", {}, list, ...this.#tabs.map((tab) => tab.page));
  }

  update(): void {
    const { picks } = this.member.inspector;
    if (picks !== this.#picks) this.#chosen = this.#tabs.length - 1;
    this.#picks = picks;
    this.element.hidden = !this.isOpen;
    this.element.parentElement?.classList.toggle("with-panel", this.isOpen);
    this.#tabs.forEach(({ button, page, content }, i) => {
      page.hidden = i !== this.#chosen;
      button.tabIndex = page.hidden ? -1 : 0;
      setAttribute(button, "aria-selected", !page.hidden);
      if (this.isOpen && !page.hidden && !this.member.play.fillsScreen) content.update();
    });
  }

  showName(): void {
    this.isOpen = true;
    this.#chosen = this.#tabs.findIndex((tab) => tab.page.id === "people-page");
    this.update();
    this.element.querySelector<HTMLElement>("#name")!.focus();
  }

  #step(key: string): void {
    const step = { ArrowLeft: this.#tabs.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    this.#chosen = (this.#chosen + step) % this.#tabs.length;
    this.#tabs[this.#chosen].button.focus();
  }
}
