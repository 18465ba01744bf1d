// Day: one day's timeline and entries, or a week of timelines. The address is #day/2026-03-14, or that with /week.
// A hit of the search adds ?at= with its time, and &source=.

import { addTime } from "../day/assignments.js";
import { oneDay } from "../day/one-day.js";
import { oneWeek } from "../day/one-week.js";
import { projects } from "../day/projects.js";
import { saveTimesheet, showStandup } from "../day/reports.js";
import { shares } from "../day/shares.js";
import { h, patch, prose } from "../parts/dom.js";
import { button, toast } from "../parts/feedback.js";
import { dayName, length, sentence, shifted, today } from "../parts/format.js";
import { missions } from "../parts/missions.js";
import { search } from "../parts/search.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */
/**
 * @typedef {object} Period
 * @property {HTMLElement} top
 * @property {HTMLElement} [entries]
 * @property {HTMLElement} [aside]
 * @property {() => Promise<unknown>} refresh
 * @property {(time: string, source: string) => HTMLElement | undefined} [reveal] Opens what a hit was found in.
 */

/**
 * @param {Schemas["TimeReport"]} report
 * @returns {string}
 */
function inAll({ seconds, apps }) {
  const added = apps.find(({ app }) => app === "elsewhere")?.seconds;
  if (added) return `${length(seconds)}, of which ${length(added)} added`;
  return seconds ? `${length(seconds)} at the machine` : "No time was recorded.";
}

/**
 * What the journal leaves out, if anything.
 * @param {Schemas["Status"]} status
 * @returns {HTMLElement | null}
 */
function notice({ journal, capture, demo }) {
  if (demo) return null;
  if (journal.enabled) return journal.missed ? h("p.notice", {}, prose(sentence(journal.missed))) : null;
  return h(
    "p.notice",
    {},
    `The journal is off, so ${capture.state === "off" ? "nothing new is" : "no windows or moments are"} noted. `,
    h("a", { href: "#settings" }, "See what it would save"),
    ".",
  );
}

/**
 * Goes to what the address names, if it names anything.
 * @param {Period} period
 */
function showHit(period) {
  const wanted = new URLSearchParams(location.hash.split("?")[1]);
  const time = wanted.get("at");
  if (!time) return;
  const found = period.reveal?.(time, wanted.get("source") ?? "");
  if (!found) return toast("That is not among this day’s entries.");
  found.ariaCurrent = "true";
  found.tabIndex = -1;
  found.focus({ preventScroll: true });
  found.scrollIntoView();
}

/**
 * @param {string} day
 * @param {boolean} week
 * @returns {HTMLElement}
 */
function dateControls(day, week) {
  const go = (/** @type {string} */ to, asWeek = week) => (location.hash = `day/${to}${asWeek ? "/week" : ""}`);
  let typing = 0;
  // Each digit that is typed is a change.
  const pick = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    clearTimeout(typing);
    typing = setTimeout(() => target.isConnected && target.value > "2000" && go(target.value), 700);
  };
  const [step, unit] = week ? [7, "week"] : [1, "day"];
  return h(
    "div.row",
    {},
    button("‹", () => go(shifted(day, -step)), {
      "aria-label": `The ${unit} before`,
      "data-key": "before",
      "data-repeats": true,
    }),
    h("input", {
      type: "date",
      value: day,
      "aria-label": "Day",
      "data-key": "date",
      change: pick,
    }),
    button("›", () => go(shifted(day, step)), {
      "aria-label": `The ${unit} after`,
      "data-key": "after",
      "data-repeats": true,
    }),
    button("Week", () => go(day, !week), { "aria-pressed": `${week}`, "data-key": "week" }),
  );
}

/**
 * @param {string[]} path
 * @returns {View}
 */
export function dayView([named, mode]) {
  const [day, week] = [/^\d{4}-\d\d-\d\d$/.test(named) && Date.parse(named) ? named : today(), mode === "week"];
  const [total, off, spent] = [h("p.soft"), h("div", { hidden: true }), h("div.shares")];
  const period = (week ? oneWeek : oneDay)(day, (report) => {
    patch(total, inAll(report));
    spent.hidden = report.apps.length === 0;
    patch(spent, shares(report));
  });
  const [goals, work] = [missions(), projects(period.refresh)];
  const actions = h(
    "div.row.day-actions",
    {},
    !week && button("Standup", () => showStandup(day)),
    button("Save timesheet", () => saveTimesheet(day, week)),
    !week && button("Add time…", async () => (await addTime(day)) && period.refresh()),
  );
  const below = period.entries
    ? h("div.columns", {}, period.entries, h("div.stack.wide", {}, goals.element, work.element, period.aside))
    : h("div.shares", {}, goals.element, work.element);
  const body = h("div.stack.wide", {}, period.top, spent, below);
  const recall = search(body);
  const long = /** @type {const} */ ({ day: "numeric", month: "long" });
  const title = week
    ? `${dayName(shifted(day, -6), long)} to ${dayName(day, long)}`
    : dayName(day, { weekday: "long", ...long });

  return {
    element: h(
      "div.stack",
      {},
      h("div.row.apart", {}, h("div.stack.tight", {}, h("h1", { tabindex: -1 }, title), total), actions),
      off,
      h("div.row.apart", {}, dateControls(day, week), recall.input),
      recall.results,
      body,
    ),
    refresh: () => Promise.all([period.refresh(), goals.refresh(), work.refresh(), recall.restored]),
    arrive: () => (showHit(period), recall.arrive()),
    beat({ status }) {
      const text = notice(status);
      off.hidden = !text;
      patch(off, text);
    },
  };
}
