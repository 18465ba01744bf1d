// Seven days: their timelines, and each project's hours on each.

import { get } from "../api.js";
import { foreign, h, latest, patch } from "../parts/dom.js";
import { dayName, length, shifted } from "../parts/format.js";
import { NO_PROJECT, axis, colour, hasProjects, hoursOf, stripes } from "../parts/timeline.js";

/** @import { Schemas } from "../api.js" */
/** @import { Period } from "../views/day.js" */

const shortDay = (/** @type {string} */ day) => dayName(day, { weekday: "short", day: "numeric" });

/**
 * @param {number | undefined} seconds
 * @returns {string} Such as 2:05.
 */
function hoursAndMinutes(seconds) {
  if (!seconds) return "–";
  return `${Math.floor(seconds / 3600)}:${`${Math.floor(seconds / 60) % 60}`.padStart(2, "0")}`;
}

/**
 * @param {string[]} days
 * @param {Schemas["TimeReport"]} report
 * @returns {HTMLElement}
 */
function table(days, report) {
  const cells = (/** @type {Schemas["ProjectTime"] | Schemas["TimeReport"]} */ time) =>
    [...days.map((day) => time.days[day]), time.seconds].map((seconds) => h("td", {}, hoursAndMinutes(seconds)));
  const row = (/** @type {Schemas["ProjectTime"]} */ time) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("span.swatch", { "$--colour": colour(report, time) }),
        foreign(time.project ?? NO_PROJECT),
      ),
      cells(time),
    );
  const heads = ["Project", ...days.map(shortDay), "Week"].map((name) => h("th", { scope: "col" }, name));
  return h(
    "table.figure",
    {},
    h("thead", {}, h("tr", {}, heads)),
    h("tbody", {}, report.projects.map(row)),
    h("tfoot", {}, h("tr", {}, h("th", { scope: "row" }, "All"), cells(report))),
  );
}

/**
 * @param {string} last
 * @param {(report: Schemas["TimeReport"]) => void} onReport
 * @returns {Period}
 */
export function oneWeek(last, onReport) {
  const days = [-6, -5, -4, -3, -2, -1, 0].map((back) => shifted(last, back));
  const bands = h("section.card.week", { "aria-label": "Timelines" });
  const sheet = h("section.card.hours", { "aria-label": "Hours by project and day", tabindex: 0, hidden: true });
  const refresh = latest(
    () =>
      Promise.all([
        Promise.all(days.map((day) => get("/api/day", { day }))),
        get("/api/report", { day: last, week: true }),
      ]),
    ([week, report]) => {
      const hours = hoursOf(week.flatMap(({ blocks }) => blocks));
      const rows = week.flatMap(({ day, blocks }) => [
        h("a", { href: `#day/${day}`, "data-key": day }, shortDay(day)),
        h("div.band", { "aria-hidden": "true" }, stripes(blocks, hours, report)),
        h("span.soft.figure", {}, report.days[day] ? length(report.days[day]) : "–"),
      ]);
      patch(bands, rows, h("span"), axis(hours));
      sheet.hidden = !hasProjects(report);
      patch(sheet, hasProjects(report) && table(days, report));
      onReport(report);
    },
  );
  return { top: h("div.stack", {}, bands, sheet), refresh };
}
