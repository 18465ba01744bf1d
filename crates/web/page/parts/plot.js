// The last two minutes of CPU use: the owner's beside nisse's.

import { h, patch } from "./dom.js";

/** @import { Schemas } from "../api.js" */

const SECONDS = 120;
/** The plot opens this wide, and widens as samples come. */
const FIRST_SECONDS = 30;
const SVG = "http://www.w3.org/2000/svg";

/** @type {(Schemas["Cpu"] & {at: number})[]} */
let samples = [];

/** @param {Schemas["Cpu"] | null | undefined} cpu */
export function remember(cpu) {
  const at = Date.now() / 1000;
  samples = [...samples.filter((sample) => sample.at > at - SECONDS), ...(cpu ? [{ ...cpu, at }] : [])];
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @returns {SVGElement}
 */
function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

/**
 * A line and the area under it. Where the page was not listening, there is a gap.
 * @param {"ours" | "others"} whose
 * @param {string} name
 * @param {number} seconds
 * @returns {SVGElement[]}
 */
function series(whose, name, seconds) {
  /** @type {number[][][]} */
  const runs = [];
  samples.forEach((sample, index) => {
    if (index === 0 || sample.at - samples[index - 1].at > 3) runs.push([]);
    const x = 100 - ((samples[samples.length - 1].at - sample.at) * 100) / seconds;
    runs[runs.length - 1].push([x, 99 - Math.min(1, sample[whose] / sample.cores) * 98]);
  });
  const lines = runs.map((points) => `M${points.join("L")}`);
  const areas = runs.map((points, index) => `${lines[index]}V100H${points[0][0]}Z`);
  return [
    shape("path", { class: `area ${name}`, d: areas.join("") }),
    shape("path", { class: `line ${name}`, d: lines.join("") }),
  ];
}

/** @returns {{element: HTMLElement, draw: () => void}} */
export function plot() {
  const picture = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" });
  const [legend, scale] = [h("p.row.apart.figure"), h("p.row.apart.soft.small")];
  const draw = () => {
    const now = samples.at(-1);
    const seconds = Math.max(FIRST_SECONDS, now ? now.at - samples[0].at : 0);
    const share = (/** @type {"ours" | "others"} */ whose) =>
      now ? `${Math.min(100, Math.round((now[whose] / now.cores) * 100))}%` : "…";
    picture.replaceChildren(...series("others", "yours", seconds), ...series("ours", "ours", seconds));
    patch(
      legend,
      h("span", {}, h("span.swatch.yours"), `Your programs ${share("others")}`),
      h("span", {}, h("span.swatch.ours"), `nisse ${share("ours")}`),
    );
    patch(
      scale,
      h("span", {}, `${Math.round(seconds)} s ago`),
      now && h("span", {}, `The top line is all ${now.cores} cores`),
      h("span", {}, "now"),
    );
  };
  const heading = h("div.row.apart", {}, h("h2", {}, "Who has the CPU"), legend);
  return { element: h("section.card.stack.plot", {}, heading, h("div.stack.tight", {}, picture, scale)), draw };
}
