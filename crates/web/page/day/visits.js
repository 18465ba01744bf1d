// The pages and windows that were seen between two moments, folded into one line.

import { address } from "../parts/address.js";
import { foreign, h, patch } from "../parts/dom.js";
import { clock, count } from "../parts/format.js";
import { keyed } from "../parts/keyed.js";
import { savedText } from "./saved-text.js";

/** @import { Schemas } from "../api.js" */
/** @import { Row } from "../parts/keyed.js" */
/** @typedef {Schemas["Visit"]} Visit */

/** More titles than this do not fit the line. */
const NAMED = 5;

/**
 * @param {Visit} visit
 * @returns {Row<Visit>}
 */
function visitRow({ time, app, title, url }) {
  const summary = h(
    "summary",
    {},
    h("time", { datetime: time }, clock(time)),
    " ",
    title && [h("span.ink", {}, foreign(title)), " · "],
    foreign(app),
  );
  const text = savedText(time, summary, address(url));
  const element = h("li", {}, text.element);
  return { element, show: text.refresh, reveal: () => ((text.element.open = true), element) };
}

/**
 * A day may have a thousand visits, so their rows are made only when the fold is opened.
 * @returns {{element: HTMLElement, show: (visits: Visit[]) => void, reveal: (visit: Visit) => HTMLElement | undefined}}
 */
export function fold() {
  /** @type {Visit[]} */
  let visits = [];
  const [summary, list] = [h("summary.clipped"), h("ol.stack.tight")];
  const showRows = keyed(list, (/** @type {Visit} */ visit) => JSON.stringify(visit), visitRow);
  const draw = () => showRows(details.open ? visits : []);
  /** @type {HTMLDetailsElement} */
  const details = h("details", { toggle: draw }, summary, list);
  return {
    element: h("li.visits.small", {}, details),
    show(now) {
      visits = now;
      const titles = [...new Set(visits.map(({ title, app }) => title || app))].slice(0, NAMED);
      patch(summary, `${count(visits.length, "visit")}: `, foreign(titles.join(", ")));
      draw();
    },
    reveal(visit) {
      details.open = true;
      return draw()[visits.indexOf(visit)].reveal?.();
    },
  };
}
