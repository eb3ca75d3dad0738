// The Look tab. It changes only this member's picture, and the browser remembers it.
import type { Member } from "../../member";
import { hrefOf } from "../../session/address";
import { save } from "../../session/storage";
import { choices, type Looks, queryOf, ranges, readLooks, usualLooks } from "../../view/looks";
import { capitalised } from "../../words";
import { type Component, h, setOptions, setText, setValue } from "../dom";
import { block, button, labelled, line, note, TypedBox } from "../widgets";

const flags = {
  boids: "Boids",
  things: "Obstacles and lights",
  predators: "Predators and leaders",
  border: "The world's edges",
  cursors: "Others' pointers",
};

export function lookTab({ looks, session, feed }: Member): Component {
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
    const row = labelled("", slider);
    updates.push(() => {
      setValue(slider, String(looks[key]));
      setText(row.querySelector("span")!, key === "size" ? `Size ${looks.size}×` : `Trails ${looks.trails} s`);
    });
    return row;
  });
  const boxes = (Object.keys(flags) as (keyof typeof flags)[]).map((key) => {
    const box = h("input", { id: `look-${key}`, type: "checkbox", oninput: () => set({ [key]: box.checked }) });
    updates.push(() => (box.checked = looks[key]));
    return labelled(flags[key], box);
  });
  const palette = new TypedBox({ id: "look-palette", placeholder: "ff8800,0088ff", autocapitalize: "off" }, (typed) => {
    const [mistake] = readLooks(`palette=${encodeURIComponent(typed.trim() || "auto")}`, looks);
    if (mistake) feed.tell(`The ${mistake}`, true);
    set({});
    return !mistake;
  });
  updates.push(() => palette.show(looks.palette === "auto" ? "" : looks.palette.replaceAll("#", "")));
  const embed = h("code", { id: "embed-address" });
  return {
    element: block(
      note("These change only your own picture. “auto” is what the scenario suggests."),
      ...lists,
      labelled("Palette", palette.element),
      ...sliders,
      ...boxes,
      line(button("Back to the usual", () => set(usualLooks), "grow")),
      note("This address shows only the flock, with these looks. Add an invite's code to it, after a #."),
      embed,
    ),
    update() {
      for (const update of updates) update();
      const query = ["?embed", queryOf({ ...looks, border: usualLooks.border })].filter(Boolean).join("&");
      setText(embed, hrefOf({ ...session.address, session: session.replica!.session, code: "" }, query));
    },
  };
}
