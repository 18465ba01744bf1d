// One day: its timeline, its entries and its recordings.

import { get } from "../api.js";
import { h, latest, patch } from "../parts/dom.js";
import { recordedBand, recordings, stretches } from "../parts/recordings.js";
import { axis, hoursOf, stripes } from "../parts/timeline.js";
import { assignments } from "./assignments.js";
import { blockList } from "./blocks.js";
import { entries } from "./entries.js";
import { range } from "./range.js";

/** @import { Schemas } from "../api.js" */
/** @import { Period } from "../views/day.js" */

/**
 * @param {string} day
 * @param {(report: Schemas["TimeReport"]) => void} onReport
 * @returns {Period}
 */
export function oneDay(day, onReport) {
  /** @type {Schemas["Day"]} */
  let known = { day, blocks: [], moments: [], visits: [], assignments: [], digests: [], speech: [] };
  /** @type {Schemas["Segment"][]} */
  let segments = [];
  const times = () =>
    [
      ...[...known.blocks, ...known.assignments].map(({ from }) => from),
      ...[...known.moments, ...known.visits, ...known.speech, ...segments].map(({ time }) => time),
    ].sort();
  const shown = () =>
    hoursOf(
      known.blocks,
      stretches(segments).map(({ hours }) => hours),
    );
  const [colours, recorded, hours, given, aside] = [h("span"), h("div"), h("div"), h("div"), h("div")];
  const [blocks, list] = [blockList(day, () => refresh()), entries()];
  const takenBack = () => (blocks.summary.focus({ preventScroll: true }), refresh());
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
      given.hidden = known.assignments.length === 0;
      patch(given, assignments(known.assignments, takenBack));
      blocks.show(known.blocks);
      list.show(known, segments, part.holds);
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
    { role: "img", "aria-label": "The day's timeline. The same follows as a list.", pointerdown: part.drag },
    colours,
    part.marker,
  );
  const top = h(
    "section.card.stack",
    { "aria-label": "Timeline" },
    h("div.stack.tight", {}, band, recorded, hours),
    part.form,
    given,
    blocks.element,
  );
  return {
    top,
    entries: list.element,
    aside,
    refresh,
    reveal: (time, source) => (source === "window" ? blocks.reveal(time) : list.reveal(time, source)),
  };
}
