// The Plots tab: populations, the state variables' means, a zone's counts, and how ordered the flock is, on one scale of time.
import type { Readings } from "boids/v1/protocol";
import type { Species, Thing } from "boids/v1/world";
import { cssColour, series } from "../../draw/colours";
import { historyTicks } from "../../flock/history";
import type { Member } from "../../member";
import { deedOf, readingOf } from "../../session/zones";
import { shownValue } from "../../words";
import { type Component, h, setChildren, setOptions } from "../dom";
import { plot, type Scale } from "../plot";
import { block, labelled, note } from "../widgets";

interface Curve {
  name: string;
  colour: string;
  of(readings: Readings): number;
}

interface Subject extends Scale {
  title: string;
  curves: Curve[];
}

/** The plots are this many ticks wide at first, and have a line after each so many. */
const minuteTicks = 3600;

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
      const ticks = samples.map((each) => each.tick);
      for (const subject of subjects) {
        const curves = subject.curves.map((curve) => ({
          ...curve,
          values: samples.map((each) => curve.of(each.readings)),
        }));
        plots.get(subject.title)!.draw(curves, ticks, { ...subject, period: minuteTicks });
      }
    },
  };
}
