// A day as a band of colour, by project or else by app, with its gaps.

import { h } from "./dom.js";
import { clock } from "./format.js";

/** @import { Schemas } from "../api.js" */
/** @typedef {Schemas["Block"]} Block */
/** @typedef {[number, number]} Hours The first and the last hour shown. */

export const NO_PROJECT = "No project";
const COLOURS = 6;
/** @type {Record<string, string>} */
const NAMES = {
  private: "Private windows",
  desktop: "No window",
  elsewhere: "Added time",
  away: "Away",
  locked: "Locked",
  asleep: "Asleep",
  paused: "Paused",
  unknown: "Nothing recorded",
};

/**
 * @param {string} app An app, or the API's word for what there was instead.
 * @returns {string}
 */
export const nameOf = (app) => (Object.hasOwn(NAMES, app) ? NAMES[app] : app);

/**
 * @param {string} time Such as 14:05, with or without seconds.
 * @returns {number}
 */
export const hourOf = (time) => time.split(":").reduce((hours, part, index) => hours + Number(part) / 60 ** index, 0);

/**
 * @param {Block} block
 * @returns {Hours}
 */
function extent({ from, to }) {
  return [hourOf(from.slice(11, 19)), to.slice(0, 10) > from.slice(0, 10) ? 24 : hourOf(to.slice(11, 19))];
}

/**
 * @param {Block} block
 * @returns {boolean}
 */
export const isGap = ({ doing }) => !["window", "private", "desktop", "elsewhere"].includes(doing);

/**
 * The whole hours that hold all the time that counts.
 * @param {Block[]} blocks
 * @param {Hours[]} [more] Other stretches to hold.
 * @returns {Hours}
 */
export function hoursOf(blocks, more = []) {
  const edges = blocks
    .filter((block) => !isGap(block))
    .flatMap(extent)
    .concat(...more)
    .sort((one, other) => one - other);
  const first = Math.floor(edges[0] ?? 9);
  return [first, Math.max(first + 1, Math.ceil(edges.at(-1) ?? 17))];
}

/**
 * @param {Schemas["TimeReport"]} report
 * @returns {boolean}
 */
export const hasProjects = (report) => report.projects.some(({ project }) => project !== null);

/**
 * The projects with the most time get a colour each. If no project has any, the apps do.
 * @param {Schemas["TimeReport"]} report
 * @param {{project?: string | null, app?: string | null}} owner
 * @returns {string}
 */
export function colour(report, { project, app }) {
  const rank = hasProjects(report)
    ? report.projects.filter((other) => other.project !== null).findIndex((other) => other.project === project)
    : report.apps.filter((other) => !Object.hasOwn(NAMES, other.app)).findIndex((other) => other.app === app);
  return `var(--app-${rank >= 0 && rank < COLOURS ? rank : "other"})`;
}

/**
 * @param {Hours} hours
 * @param {Hours} part
 * @returns {Record<string, string>}
 */
export function placed([first, last], [from, to]) {
  const share = (/** @type {number} */ hour) =>
    (Math.min(Math.max(hour - first, 0), last - first) * 100) / (last - first);
  return { $left: `${share(from)}%`, $width: `${share(to) - share(from)}%` };
}

/**
 * @param {Block[]} blocks
 * @param {Hours} hours
 * @param {Schemas["TimeReport"]} report
 * @returns {HTMLElement[]}
 */
export function stripes(blocks, hours, report) {
  const within = blocks.filter((block) => extent(block)[1] > hours[0] && extent(block)[0] < hours[1]);
  return within.map((block) => {
    const look =
      block.doing === "unknown"
        ? { "$--colour": "transparent" }
        : { class: isGap(block) ? "gap" : block.doing === "elsewhere" && "added", "$--colour": colour(report, block) };
    const title = `${clock(block.from)}–${clock(block.to)} ${named(block)}${block.project ? ` (${block.project})` : ""}`;
    return h("div", { ...placed(hours, extent(block)), ...look, title });
  });
}

/**
 * What a block was about, and in which app. One with several subjects is not named after one alone.
 * @param {Block} block
 * @returns {string}
 */
export function named({ about, app, doing, titles }) {
  const several = titles.slice(0, 3).map(({ title }) => title);
  const subject = about ?? several.filter(Boolean).join(", ");
  return [subject, app ?? NAMES[doing]].filter((part, index, both) => part && both.indexOf(part) === index).join(" · ");
}

/**
 * @param {Hours} hours
 * @returns {HTMLElement}
 */
export function axis([first, last]) {
  const step = Math.ceil((last - first) / 12);
  const marks = Array.from({ length: Math.ceil((last - first) / step) }, (_, index) => first + index * step);
  const mark = (/** @type {number} */ hour) =>
    h("span", { $left: placed([first, last], [hour, hour]).$left }, `${hour}`.padStart(2, "0"));
  return h("div.axis.figure", { "aria-hidden": "true" }, marks.map(mark));
}
