// The Plots tab: populations, the state variables' means, a zone's counts, and how ordered the flock is, on one scale of time.
import type { Readings } from "boids/v1/protocol";
import type { Species, Thing } from "boids/v1/world";
import { cssColour, series } from "../../draw/colours";
import { historyTicks, type Sample } from "../../flock/history";
import type { Member } from "../../member";
import { deedOf, readingOf } from "../../session/zones";
import { shownValue } from "../../words";
import { type Component, h, rowsIn, setChildren, setOptions } from "../dom";
import { block, labelled, note, swatch } from "../widgets";

interface Curve {
  name: string;
  colour: string;
  /** One that is not finite leaves a gap. */
  of(readings: Readings): number;
}

interface Subject {
  title: string;
  curves: Curve[];
  /** Its scale takes in these, and every value. */
  includes: number[];
  shown: (value: number) => string;
}

/** The plots are this many ticks wide at first, and have a line after each so many. */
const minuteTicks = 3600;
const margin = 3;

/** Each has a plot of its own, or a few hunters would be a flat line below their prey. */
function populationOf({ name, colour }: Species, index: number): Subject {
  const curve: Curve = { name, colour: cssColour(colour), of: ({ population }) => population[index] ?? NaN };
  return { title: `the population of ${name}`, curves: [curve], includes: [0], shown: shownValue };
}

function meanOf(name: string, index: number): Subject {
  const of = ({ means }: Readings): number => Number(means.find((each) => each.name === name)?.value);
  const curve = { name: `mean ${name}`, colour: series[index % series.length], of };
  return { title: `the mean of ${name}`, curves: [curve], includes: [], shown: shownValue };
}

function countsOf(thing: Thing): Subject[] {
  const { name, does } = thing.zone!;
  return (["inside", "entered"] as const).map((field) => {
    const title = `${field === "inside" ? "in" : field}_${name}`;
    const of = (readings: Readings): number => Number(readingOf(readings, thing)?.[field]);
    return { title, curves: [{ name: title, colour: deedOf(does).colour, of }], includes: [0], shown: shownValue };
  });
}

const order: Subject = {
  title: "order",
  curves: (["polarization", "milling"] as const).map((name, i) => ({
    name,
    colour: series[1 - i],
    of: (readings) => (readings.population.some(Boolean) ? readings[name] : NaN),
  })),
  includes: [0, 1],
  shown: (value) => (Number.isNaN(value) ? "none" : value.toFixed(2)),
};

function plot(title: string) {
  const canvas = h("canvas", { className: "plot", role: "img", "aria-label": `A plot of ${title} over time` });
  const legend = h("p", { className: "legend" });
  const showLegend = rowsIn<string[]>(legend, ([text, colour]) =>
    colour ? h("span", {}, swatch(colour), text) : h("small", {}, text),
  );
  const draw = ({ curves, includes, shown }: Subject, samples: Sample[]): void => {
    const columns = curves.map((curve) => samples.map((each) => curve.of(each.readings)));
    const finite = [...includes, ...columns.flat().filter(Number.isFinite)];
    const [low, high] = [Math.min(...finite), Math.max(...finite)];
    showLegend([
      ...curves.map(({ name, colour }, i) => [`${name} ${shown(columns[i].at(-1)!)}`, colour]),
      [low < high ? `${shownValue(low)} to ${shownValue(high)}` : ""],
    ]);

    const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, Math.min(devicePixelRatio, 2)];
    Object.assign(canvas, { width: width * density, height: height * density });
    const [start, end] = [samples[0].tick, Math.max(samples.at(-1)!.tick, samples[0].tick + minuteTicks)];
    const xOf = (tick: number): number => margin + ((width - 2 * margin) * (tick - start)) / (end - start);
    const yOf = (value: number): number =>
      margin + (height - 2 * margin) * (low < high ? (high - value) / (high - low) : Number(value <= 0));
    const pen = canvas.getContext("2d")!;
    pen.scale(density, density);
    pen.fillStyle = "#2b3453";
    for (let tick = minuteTicks * (Math.floor(start / minuteTicks) + 1); tick < end; tick += minuteTicks)
      pen.fillRect(xOf(tick), 0, 1, height);
    if (low < 0 && high > 0) pen.fillRect(0, yOf(0), width, 1);
    columns.forEach((values, curve) => {
      pen.beginPath();
      values.forEach((value, i) => {
        if (!Number.isFinite(value)) return;
        const [x, y] = [xOf(samples[i].tick), yOf(value)];
        if (!Number.isFinite(values[i - 1])) pen.moveTo(x - 0.1, y); // So that a lone value is a dot.
        pen.lineTo(x, y);
      });
      Object.assign(pen, { strokeStyle: curves[curve].colour, lineWidth: 2, lineJoin: "round", lineCap: "round" });
      pen.stroke();
    });
  };
  return { element: block(legend, canvas), draw };
}

/** The most telling come first, since a phone has room for three. */
function subjectsOf(species: Species[], { means }: Readings): Subject[] {
  const populations = species.map(populationOf);
  const variables = means.map(({ name }, i) => meanOf(name, i));
  return species.length > 1 ? [...populations, ...variables, order] : [...variables, order, ...populations];
}

export function plotsTab(member: Member): Component {
  const list = block();
  const chooser = h("select", { id: "plotted-zone" });
  const choice = labelled("Zone", chooser);
  let plots = new Map<string, ReturnType<typeof plot>>();
  const [most, minute] = [historyTicks, minuteTicks].map(shownValue);
  return {
    element: block(
      choice,
      list,
      note("Polarization is 1 when all fly the same way, and milling when all circle one point."),
      note(
        `The plots go back to when you joined, or ${most} ticks. There is a line every ${minute}, which is a minute at the usual speed.`,
      ),
    ),
    update() {
      const { samples } = member.history;
      const { things, layout } = member.session.replica!;
      const zones = [...things.values()].filter((each) => each.zone);
      const zone =
        zones.find((each) => each.zone!.name === chooser.value) ??
        zones.find((each) => each.zone!.does === "DOES_COUNT") ??
        zones.at(0);
      choice.hidden = zones.length < 2;
      setOptions(
        chooser,
        zones.map((each) => each.zone!.name),
        zone?.zone!.name ?? "",
      );
      const subjects = samples.length
        ? [...(zone ? countsOf(zone) : []), ...subjectsOf(layout.species, samples.at(-1)!.readings)]
        : [];
      plots = new Map(subjects.map(({ title }) => [title, plots.get(title) ?? plot(title)]));
      setChildren(
        list,
        [...plots.values()].map((each) => each.element),
      );
      for (const subject of subjects) plots.get(subject.title)!.draw(subject, samples);
    },
  };
}
