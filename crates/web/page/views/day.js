// Day: one day's timeline and entries, or a week of timelines. The address is #day/2026-03-14, or that with /week.

import { get } from "../api.js";
import { empty, foreign, h, latest, patch } from "../parts/dom.js";
import { button } from "../parts/feedback.js";
import { clock, dayName, length, shifted, today } from "../parts/format.js";
import { missions } from "../parts/missions.js";
import { playButton, words } from "../parts/player.js";
import { range } from "../parts/range.js";
import { recordedBand, recordings, stretches } from "../parts/recordings.js";
import { search } from "../parts/search.js";
import { axis, hoursOf, shares, stripes, told } from "../parts/timeline.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */
/** @typedef {{top: HTMLElement, entries: HTMLElement | null, aside?: HTMLElement, refresh: () => Promise<unknown>}} Period */

/**
 * @param {Schemas["Day"]} day
 * @param {Schemas["Segment"][]} segments
 * @param {(time: string) => boolean} wanted
 * @returns {HTMLElement}
 */
function entries({ moments, digests, speech }, segments, wanted) {
  const all = [...moments, ...digests, ...speech].filter(({ time }) => wanted(time));
  all.sort((one, other) => Date.parse(other.time) - Date.parse(one.time));
  const kept = segments.filter(({ bytes }) => bytes > 0);
  /** @param {Schemas["Moment"] | Schemas["Said"]} told */
  function play(told) {
    const label = { "aria-label": `Play from ${told.time.slice(11, 19)}` };
    // Its segment may have begun the day before, and so not be among these.
    if ("side" in told) {
      const removed = segments.some(({ id, bytes }) => id === told.segment && bytes === 0);
      return !removed && playButton("Play", told.segment, told.offset_seconds, label);
    }
    const into = (/** @type {Schemas["Segment"]} */ { time }) => (Date.parse(told.time) - Date.parse(time)) / 1000;
    const segment = kept.findLast((segment) => into(segment) >= 0 && into(segment) < segment.seconds + 1);
    return segment && !digests.includes(told) && playButton("Play", segment.id, into(segment), label);
  }
  const entry = (/** @type {Schemas["Moment"] | Schemas["Said"]} */ told) =>
    h(
      "li.entry",
      {},
      h("time", { datetime: told.time }, clock(told.time)),
      "side" in told
        ? words(told)
        : digests.includes(told)
          ? h("p.card", {}, h("span.unseen", {}, "Digest: "), foreign(told.description))
          : h(
              "div",
              {},
              h("p", {}, foreign(told.description)),
              told.herald && h("p.herald", {}, h("span.unseen", {}, "The herald: "), foreign(told.herald)),
            ),
      play(told),
    );
  return all.length
    ? h("ol.stack", {}, all.map(entry))
    : empty("No moments", "While the journal is on, one is noted every few minutes.");
}

/**
 * @param {string} day
 * @param {(report: Schemas["TimeReport"]) => void} onReport
 * @returns {Period}
 */
function oneDay(day, onReport) {
  /** @type {Schemas["Day"]} */
  let known = { day, blocks: [], moments: [], digests: [], speech: [] };
  /** @type {Schemas["Segment"][]} */
  let segments = [];
  const times = () =>
    [
      ...known.blocks.map(({ from }) => from),
      ...[...known.moments, ...known.speech, ...segments].map(({ time }) => time),
    ].sort();
  const shown = () =>
    hoursOf(
      known.blocks,
      stretches(segments).map(({ hours }) => hours),
    );
  const [colours, recorded, hours, text, list, aside] = [h("span"), h("div"), h("div"), h("div"), h("div"), h("div")];
  /** @type {() => Promise<void>} */
  const refresh = latest(
    () => Promise.all([get("/api/day", { day }), get("/api/report", { day }), get("/api/segments", { day })]),
    ([answer, report, captured]) => {
      [known, segments] = [answer, captured];
      top.hidden = times().length === 0;
      patch(colours, stripes(known.blocks, shown(), report));
      aside.hidden = recorded.hidden = segments.length === 0;
      patch(recorded, recordedBand(stretches(segments), shown()));
      patch(aside, recordings(stretches(segments)));
      patch(hours, axis(shown()));
      patch(
        text,
        h(
          "ol.small",
          {},
          known.blocks.map((block) => h("li", {}, foreign(told(block)))),
        ),
      );
      patch(list, entries(known, segments, part.holds));
      onReport(report);
    },
  );
  const part = range(
    day,
    () => ({ hours: shown(), times: times() }),
    () => refresh(),
  );
  const band = h(
    "div.band.selectable",
    { role: "img", "aria-label": "The day by app. The same follows as a list.", pointerdown: part.drag },
    colours,
    part.marker,
  );
  const top = h(
    "section.card.stack",
    { "aria-label": "Timeline" },
    h("div.stack.tight", {}, band, recorded, hours),
    part.form,
    h("details", {}, h("summary.small", {}, "The timeline as a list"), text),
  );
  return { top, entries: h("section.stack", {}, h("h2", {}, "Moments"), list), aside, refresh };
}

/**
 * @param {string} last
 * @param {(report: Schemas["TimeReport"]) => void} onReport
 * @returns {Period}
 */
function oneWeek(last, onReport) {
  const days = [-6, -5, -4, -3, -2, -1, 0].map((back) => shifted(last, back));
  const top = h("section.card.week", { "aria-label": "Timelines" });
  const refresh = latest(
    () =>
      Promise.all([
        Promise.all(days.map((day) => get("/api/day", { day }))),
        get("/api/report", { day: last, week: true }),
      ]),
    ([week, report]) => {
      const hours = hoursOf(week.flatMap(({ blocks }) => blocks));
      const rows = week.flatMap(({ day, blocks }) => [
        h("a", { href: `#day/${day}`, "data-key": day }, dayName(day, { weekday: "short", day: "numeric" })),
        h("div.band", { "aria-hidden": "true" }, stripes(blocks, hours, report)),
        h("span.soft.figure", {}, report.days[day] ? length(report.days[day]) : "–"),
      ]);
      patch(top, rows, h("span"), axis(hours));
      onReport(report);
    },
  );
  return { top, entries: null, refresh };
}

/**
 * @param {string[]} path
 * @returns {View}
 */
export function dayView([named, mode]) {
  const [day, week] = [/^\d{4}-\d\d-\d\d$/.test(named) && Date.parse(named) ? named : today(), mode === "week"];
  const [total, off, byApp, goals] = [h("p.soft"), h("div"), h("div"), missions()];
  const period = (week ? oneWeek : oneDay)(day, (report) => {
    patch(total, report.seconds ? `${length(report.seconds)} at the machine` : "No time was recorded.");
    byApp.hidden = report.apps.length === 0;
    patch(byApp, shares(report));
  });
  const go = (/** @type {string} */ to, asWeek = week) => (location.hash = `day/${to}${asWeek ? "/week" : ""}`);
  let typing = 0;
  // Each digit that is typed is a change.
  const pick = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    clearTimeout(typing);
    typing = setTimeout(() => target.isConnected && target.value > "2000" && go(target.value), 700);
  };
  const [step, unit] = week ? [7, "week"] : [1, "day"];
  const controls = h(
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
  const below = period.entries
    ? [period.entries, h("div.stack.wide", {}, byApp, period.aside, goals.element)]
    : [byApp, goals.element];
  const body = h("div.stack.wide", {}, period.top, h("div.columns", {}, below));
  const { input, results } = search(body);
  const long = /** @type {const} */ ({ day: "numeric", month: "long" });
  const title = week
    ? `${dayName(shifted(day, -6), long)} to ${dayName(day, long)}`
    : dayName(day, { weekday: "long", ...long });

  return {
    element: h(
      "div.stack",
      {},
      h("div.stack.tight", {}, h("h1", { tabindex: -1 }, title), total),
      off,
      h("div.row.apart", {}, controls, input),
      results,
      body,
    ),
    refresh: () => Promise.all([period.refresh(), goals.refresh()]),
    beat({ status }) {
      off.hidden = status.journal.enabled || status.demo;
      patch(
        off,
        h(
          "p.notice",
          {},
          `The journal is off, so ${status.capture.state === "off" ? "nothing new is" : "no windows or moments are"} noted. `,
          h("a", { href: "#settings" }, "See what it would save"),
          ".",
        ),
      );
    },
  };
}
