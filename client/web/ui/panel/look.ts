// The Look tab. It changes only this member's picture, and the browser remembers it.
import type { Member } from "../../member";
import { hrefOf } from "../../session/address";
import { changeLooks, choices, type Looks, queryOf, ranges, readLooks, usualLooks } from "../../view/looks";
import { capitalised } from "../../words";
import { type Component, h, setOptions, setText } from "../dom";
import { block, button, labelled, line, note, TypedBox } from "../widgets";
import { Slider } from "./slider";

const flags = {
  boids: "Boids",
  things: "Obstacles and lights",
  predators: "Predators and leaders",
  border: "The world's edges",
  cursors: "Others' pointers",
};

export function lookTab({ looks, session, feed }: Member): Component {
  const set = (changes: Partial<Looks>): void => changeLooks(looks, changes);
  const updates: (() => void)[] = [];
  const lists = (Object.keys(choices) as (keyof typeof choices)[]).map((key) => {
    const select = h("select", { id: `look-${key}`, onchange: () => set({ [key]: select.value }) });
    updates.push(() => setOptions(select, [...new Set([...choices[key], looks[key]])], looks[key]));
    return labelled(capitalised(key), select);
  });
  const sliders = (["size", "trails"] as const).map((key) => {
    const [min, max] = ranges[key];
    const scale = {
      placeOf: (number: number): number => (number - min) / (max - min),
      numberAt: (place: number): number => Math.round(10 * (min + place * (max - min))) / 10,
    };
    const slider = new Slider(
      capitalised(key),
      () => {},
      (number) => set({ [key]: number }),
    );
    slider.element.id = `look-${key}`;
    const row = labelled("", slider.element);
    updates.push(() => {
      slider.show(looks[key], String(looks[key]), scale);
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
    else set({ palette: looks.palette });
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
