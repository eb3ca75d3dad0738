// The Inspect tab: the numbers behind the rings and arrows round the inspected boid.
import type { Inspection_Range as Range } from "boids/v1/world";
import { colourOfRule } from "../../draw/colours";
import { length, vecOf } from "../../flock/space";
import type { Member } from "../../member";
import { forThisDevice, rounded } from "../../words";
import { type Component, h, rowsIn, setText } from "../dom";
import { block, button, labelled, line, note, swatch } from "../widgets";

function rangeRow({ rule, radius, neighbours, force }: Range): HTMLElement {
  const cells = [rounded(radius, 3), neighbours ?? "–", force ? length(vecOf(force)).toFixed(3) : "–"];
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, swatch(colourOfRule(rule)), rule),
    ...cells.map((each) => h("td", {}, String(each))),
  );
}

export function inspectTab({ inspector, session }: Member): Component {
  const summary = h("p", { id: "inspected" });
  const drop = button("Let go", () => inspector.drop(), "grow");
  const follows = h("input", { type: "checkbox", oninput: () => (inspector.follows = follows.checked) });
  const body = h("tbody");
  const showRanges = rowsIn<Range>(body, rangeRow);
  const head = h(
    "thead",
    {},
    h("tr", {}, ...["Rule", "Reach", "Boids", "Force"].map((title) => h("th", { scope: "col" }, title))),
  );
  const details = block(
    h("table", {}, head, body),
    labelled("Keep it in the middle", follows),
    note("A large ring is how far a rule reaches, a small one marks a boid that it counts, and an arrow is its force."),
  );
  return {
    element: block(
      line(
        button("Pick any boid", () => inspector.pick(), "grow"),
        drop,
      ),
      summary,
      details,
    ),
    update() {
      const { shown } = inspector;
      details.hidden = drop.disabled = !shown;
      follows.checked = inspector.follows;
      if (!shown) return setText(summary, forThisDevice("Click a boid with the Inspect tool to see what it senses."));
      const species = session.replica!.layout.species[shown.species]?.name ?? "";
      setText(
        summary,
        `Boid ${shown.id} of the species ${species}, at ${length(vecOf(shown.velocity)).toFixed(2)} units a tick`,
      );
      showRanges(shown.ranges);
    },
  };
}
