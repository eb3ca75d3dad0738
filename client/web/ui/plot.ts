// Curves over time, with a legend that has their last values and the scale.
import { shownValue } from "../words";
import { h, rowsIn } from "./dom";
import { block, swatch } from "./widgets";

export interface Curve {
  name: string;
  colour: string;
  /** One for each time. One that is not finite leaves a gap. */
  values: number[];
}

export interface Scale {
  /** It takes in these, and every value. */
  includes: number[];
  shown: (value: number) => string;
  /** If given, the plot is at least this long, and has a line after each so long. */
  period?: number;
}

const margin = 3;

export function plot(title: string) {
  const canvas = h("canvas", { className: "plot", role: "img", "aria-label": `A plot of ${title} over time` });
  const legend = h("p", { className: "legend" });
  const showLegend = rowsIn<string[]>(legend, ([text, colour]) =>
    colour ? h("span", {}, swatch(colour), text) : h("small", {}, text),
  );
  const draw = (curves: Curve[], times: number[], { includes, shown, period = 0 }: Scale): void => {
    const finite = [...includes, ...curves.flatMap((each) => each.values).filter(Number.isFinite)];
    const [low, high] = [Math.min(...finite), Math.max(...finite)];
    showLegend([
      ...curves.map(({ name, colour, values }) => [`${name} ${shown(values.at(-1)!)}`, colour]),
      [low < high ? `${shownValue(low)} to ${shownValue(high)}` : ""],
    ]);

    const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, Math.min(devicePixelRatio, 2)];
    Object.assign(canvas, { width: width * density, height: height * density });
    const [start, end] = [times[0], Math.max(times.at(-1)!, times[0] + (period || 1))];
    const xOf = (time: number): number => margin + ((width - 2 * margin) * (time - start)) / (end - start);
    const yOf = (value: number): number =>
      margin + (height - 2 * margin) * (low < high ? (high - value) / (high - low) : Number(value <= 0));
    const pen = canvas.getContext("2d")!;
    pen.scale(density, density);
    pen.fillStyle = "#2b3453";
    for (let time = period * (Math.floor(start / period) + 1); period && time < end; time += period)
      pen.fillRect(xOf(time), 0, 1, height);
    if (low < 0 && high > 0) pen.fillRect(0, yOf(0), width, 1);
    for (const { values, colour } of curves) {
      pen.beginPath();
      values.forEach((value, i) => {
        if (!Number.isFinite(value)) return;
        const [x, y] = [xOf(times[i]), yOf(value)];
        if (!Number.isFinite(values[i - 1])) pen.moveTo(x - 0.1, y); // So that a lone value is a dot.
        pen.lineTo(x, y);
      });
      const lineWidth = Math.max(height / 32, 2);
      Object.assign(pen, { strokeStyle: colour, lineWidth, lineJoin: "round", lineCap: "round" });
      pen.stroke();
    }
  };
  return { element: block(legend, canvas), draw };
}
