// The Look tab. It changes only this member's picture, and the browser remembers it.
import type { Member } from "../../member";
import { hrefOf } from "../../session/address";
import { save } from "../../session/storage";
import { choices, type Looks, queryOf, ranges, usualLooks } from "../../view/looks";
import { capitalised } from "../../words";
import { button, type Component, h, labelled, line, note, setOptions, setText, setValue } from "../dom";

const flags = {
  boids: "Boids",
  things: "Obstacles and lights",
  predators: "Predators and leaders",
  border: "The world's edges",
  cursors: "Others' pointers",
};
const labels = { size: "Size of the boids", trails: "Length of the trails" };

export function lookTab({ looks, session }: Member): Component {
  const set = (changes: Partial<Looks>): void => save("looks", queryOf(Object.assign(looks, changes)));
  const updates: (() => void)[] = [];
  const lists = (Object.keys(choices) as (keyof typeof choices)[]).map((key) => {
    const select = h("select", { id: `look-${key}`, onchange: () => set({ [key]: select.value }) });
    updates.push(() => setOptions(select, [...new Set([...choices[key], looks[key]])], looks[key]));
    return labelled(capitalised(key), select);
  });
  const sliders = (["size", "trails"] as const).map((key) => {
    const [min, max] = ranges[key].map(String);
    const slider = h("input", {
      id: `look-${key}`,
      type: "range",
      min,
      max,
      step: "0.1",
      oninput: () => set({ [key]: slider.valueAsNumber }),
    });
    updates.push(() => setValue(slider, String(looks[key])));
    return labelled(labels[key], slider);
  });
  const boxes = (Object.keys(flags) as (keyof typeof flags)[]).map((key) => {
    const box = h("input", { id: `look-${key}`, type: "checkbox", oninput: () => set({ [key]: box.checked }) });
    updates.push(() => (box.checked = looks[key]));
    return labelled(flags[key], box);
  });
  const embed = h("code", { id: "embed-address" });
  return {
    element: h(
      "div",
      {},
      note("These change only your own picture. “auto” is what the scenario suggests."),
      ...lists,
      ...sliders,
      ...boxes,
      line(button("Back to the usual", () => set(usualLooks), "grow")),
      note("This address shows only the flock, with these looks. Add an invite's code to it, after a #."),
      embed,
    ),
    update() {
      for (const update of updates) update();
      const query = ["?embed", queryOf(looks)].filter(Boolean).join("&");
      setText(embed, hrefOf({ ...session.address, session: session.replica!.session, code: "" }, query));
    },
  };
}
