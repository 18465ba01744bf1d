// Files: the papers, what wants a look, the bills, the clutter, and what has been moved.

import { get } from "../api.js";
import { clutterTab } from "../files/clutter.js";
import { historyTab } from "../files/history.js";
import { papersTab } from "../files/papers.js";
import { h, patch } from "../parts/dom.js";
import { number } from "../parts/format.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */

/** @type {Record<string, string>} */
const TABS = { "": "All", look: "Wants a look", due: "Due", clutter: "Clutter", history: "History" };

/**
 * @param {string[]} path
 * @returns {View}
 */
export function filesView([named = ""]) {
  const tab = Object.hasOwn(TABS, named) ? named : "";
  /** @type {Record<string, HTMLElement>} */
  const counts = { look: h("span.figure"), due: h("span.figure") };
  const showCount = (/** @type {string} */ name, /** @type {number} */ files) =>
    patch(counts[name], files > 0 && ` ${number(files)}`);
  const onFacets = (/** @type {Schemas["Facets"]} */ { due }) => showCount("due", due);
  const other = { clutter: clutterTab, history: historyTab }[tab];
  const inner = other?.() ?? papersTab(tab, onFacets);
  const links = Object.entries(TABS).map(([name, label]) =>
    h("a", { href: name ? `#files/${name}` : "#files", "aria-current": name === tab && "page" }, label, counts[name]),
  );
  return {
    element: h(
      "div.stack",
      {},
      h("h1.unseen", { tabindex: -1 }, "Files"),
      h("nav.tabs", { "aria-label": "Files" }, links),
      inner.element,
    ),
    refresh: () => Promise.all([inner.refresh(), other && get("/api/papers/facets").then(onFacets)]),
    first: inner.first,
    beat(beat) {
      showCount("look", beat.status.wanting_look);
      inner.beat?.(beat);
    },
  };
}
