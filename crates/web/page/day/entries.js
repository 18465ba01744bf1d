// A day's moments, digests and speech, newest first, with the visits folded between them.

import { address } from "../parts/address.js";
import { empty, foreign, h, patch } from "../parts/dom.js";
import { clock } from "../parts/format.js";
import { keyed } from "../parts/keyed.js";
import { playButton, words } from "../parts/player.js";
import { savedText } from "./saved-text.js";
import { fold } from "./visits.js";

/** @import { Schemas } from "../api.js" */
/** @import { Visit } from "./visits.js" */
/**
 * @typedef {{kind: "moment" | "digest", told: Schemas["Moment"]} | {kind: "speech", told: Schemas["Said"]}} Entry
 * @typedef {{kind: "visits", told: Visit, visits: Visit[]}} Visits `told` is the oldest, which stays as more come.
 * @typedef {Entry | Visits} Item
 */

/**
 * @param {Schemas["Day"]} day
 * @param {(time: string) => boolean} wanted
 * @returns {Item[]}
 */
function inOrder({ moments, digests, speech, visits }, wanted) {
  /** @type {Item[]} */
  const all = [
    ...moments.map((told) => /** @type {Item} */ ({ kind: "moment", told })),
    ...digests.map((told) => /** @type {Item} */ ({ kind: "digest", told })),
    ...speech.map((told) => /** @type {Item} */ ({ kind: "speech", told })),
    ...visits.map((told) => /** @type {Item} */ ({ kind: "visits", told, visits: [told] })),
  ];
  all.sort((one, other) => Date.parse(one.told.time) - Date.parse(other.told.time));
  /** @type {Item[]} */
  const folded = [];
  for (const item of all.filter(({ told }) => wanted(told.time))) {
    const last = folded.at(-1);
    if (item.kind === "visits" && last?.kind === "visits") last.visits.unshift(item.told);
    else folded.push(item);
  }
  return folded.reverse();
}

/**
 * @param {Entry} entry
 * @param {Schemas["Segment"][]} segments
 * @returns {HTMLElement | false | undefined}
 */
function play({ kind, told }, segments) {
  const label = { "aria-label": `Play from ${told.time.slice(11, 19)}` };
  // Its segment may have begun the day before, and so not be among these.
  if (kind === "speech") {
    const removed = segments.some(({ id, bytes }) => id === told.segment && bytes === 0);
    return !removed && playButton("Play", told.segment, told.offset_seconds, label);
  }
  const into = (/** @type {Schemas["Segment"]} */ { time }) => (Date.parse(told.time) - Date.parse(time)) / 1000;
  const segment = segments.findLast((it) => it.bytes > 0 && into(it) >= 0 && into(it) < it.seconds + 1);
  return segment && kind === "moment" && playButton("Play", segment.id, into(segment), label);
}

/**
 * @param {Entry} entry
 * @returns {HTMLElement}
 */
function wording({ kind, told }) {
  if (kind === "speech") return words(told);
  if (kind === "digest") return h("p.card", {}, h("span.unseen", {}, "Digest: "), foreign(told.description));
  return h(
    "div",
    {},
    h("p", {}, foreign(told.description)),
    told.herald && h("p.herald", {}, h("span.unseen", {}, "The herald: "), foreign(told.herald)),
    address(told.url),
  );
}

/**
 * @returns {{
 *   element: HTMLElement,
 *   show: (day: Schemas["Day"], segments: Schemas["Segment"][], wanted: (time: string) => boolean) => void,
 *   reveal: (time: string, source: string) => HTMLElement | undefined,
 * }}
 */
export function entries() {
  /** @type {Schemas["Segment"][]} */
  let segments = [];
  /** @type {Item[]} */
  let items = [];
  /** @type {WeakMap<HTMLElement, (visit: Visit) => HTMLElement | undefined>} */
  const folds = new WeakMap();

  /** @type {(first: Item) => import("../parts/keyed.js").Row<Item>} */
  function row(first) {
    if (first.kind === "visits") {
      const { element, show, reveal } = fold();
      folds.set(element, reveal);
      return { element, show: (item) => show(/** @type {Visits} */ (item).visits) };
    }
    const { time } = first.told;
    const hasText = first.kind === "moment" && Boolean(first.told.app || first.told.title);
    const text = hasText ? savedText(time, h("summary.small", {}, "Saved text")) : null;
    const line = h("div.entry");
    const element = h("li.moment", {}, line, text?.element);
    return {
      element,
      show(item) {
        const entry = /** @type {Entry} */ (item);
        patch(line, h("time", { datetime: time }, clock(time)), wording(entry), play(entry, segments));
        text?.refresh();
      },
      reveal: () => (text?.element.toggleAttribute("open", true), element),
    };
  }

  const [list, nothing] = [
    h("ol.stack"),
    empty("No moments", "While the journal is on, one is noted every few minutes."),
  ];
  const showRows = keyed(list, (/** @type {Item} */ { kind, told }) => `${kind} ${told.time}`, row);
  let rows = showRows([]);
  return {
    element: h("section.stack", {}, h("h2", {}, "Moments"), list, nothing),
    show(day, captured, wanted) {
      [segments, items] = [captured, inOrder(day, wanted)];
      rows = showRows(items);
      nothing.hidden = !(list.hidden = items.length === 0);
    },
    reveal(time, source) {
      const isThen = (/** @type {{time: string}} */ told) => Date.parse(told.time) === Date.parse(time);
      const kind = { page: "visits", text: "visits", speech: "speech" }[source] ?? "moment";
      for (const [index, item] of items.entries()) {
        if (item.kind !== kind) continue;
        const visit = item.kind === "visits" && item.visits.find(isThen);
        if (visit) return folds.get(rows[index].element)?.(visit);
        if (isThen(item.told)) return rows[index].reveal?.();
      }
    },
  };
}
