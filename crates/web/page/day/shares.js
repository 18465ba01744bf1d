// Where the time went: by project, by site and by app. One of the lists is the key to the timeline's colours.

import { foreign, h } from "../parts/dom.js";
import { length } from "../parts/format.js";
import { NO_PROJECT, colour, hasProjects, nameOf } from "../parts/timeline.js";

/** @import { Schemas } from "../api.js" */
/** @import { Child } from "../parts/dom.js" */
/** @typedef {{name: string, seconds: number, colour: string}} Share */

/** The rest of a list is folded, and past the second figure only summed. */
const [SHOWN, LISTED] = [6, 50];
const PLAIN = "var(--app-other)";

/**
 * @param {string} title
 * @param {Share[]} all
 * @param {Child} [below]
 * @returns {HTMLElement}
 */
function section(title, all, below) {
  const sum = (/** @type {Share[]} */ some) => some.reduce((total, { seconds }) => total + seconds, 0);
  const longest = all.reduce((most, { seconds }) => Math.max(most, seconds), 1);
  const row = (/** @type {Share} */ { name, seconds, colour }) =>
    h(
      "li.share",
      { "$--colour": colour },
      h("p.row.apart", {}, foreign(name), h("span.soft.figure", {}, length(seconds))),
      h("div.bar", { $width: `${Math.min(100, Math.max(1, (seconds * 100) / longest))}%` }),
    );
  const [rest, others] = [all.slice(SHOWN), all.slice(LISTED)];
  const folded = h(
    "details",
    {},
    h("summary.small", { "data-key": title }, `${rest.length} more, ${length(sum(rest))}`),
    h(
      "ul.stack.tight",
      {},
      all.slice(SHOWN, LISTED).map(row),
      others.length > 0 && row({ name: "All others", seconds: sum(others), colour: PLAIN }),
    ),
  );
  return h(
    "section.stack",
    {},
    h("h2", {}, title),
    h("div.stack.tight", {}, h("ul.stack.tight", {}, all.slice(0, SHOWN).map(row)), rest.length > 0 && folded, below),
  );
}

/**
 * @param {Schemas["TimeReport"]} report
 * @returns {(HTMLElement | false)[]}
 */
export function shares(report) {
  const projects = report.projects.map(({ project, seconds }) => ({
    name: project ?? NO_PROJECT,
    seconds,
    colour: colour(report, { project }),
  }));
  const sites = report.sites.map(({ site, seconds }) => ({ name: site ?? "Not on a site", seconds, colour: PLAIN }));
  const apps = report.apps.map(({ app, seconds }) => ({ name: nameOf(app), seconds, colour: colour(report, { app }) }));
  const gaps = Object.entries(report.gaps).map(([gap, seconds]) =>
    h("p.row.apart.soft", {}, h("span", {}, h("span.swatch.gap"), nameOf(gap)), h("span.figure", {}, length(seconds))),
  );
  return [
    hasProjects(report) && section("Time by project", projects),
    report.sites.some(({ site }) => site) && section("Time by site", sites),
    section("Time by app", apps, gaps),
  ];
}
