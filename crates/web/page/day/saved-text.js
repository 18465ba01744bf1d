// The text that is saved of a moment or a visit, which is fetched only while it is open.

import { get } from "../api.js";
import { h, latest, patch } from "../parts/dom.js";
import { reason } from "../parts/feedback.js";

/** @import { Child } from "../parts/dom.js" */

/**
 * @param {string} time
 * @param {HTMLElement} summary
 * @param {Child} [above] What stands over the text.
 * @returns {{element: HTMLDetailsElement, refresh: () => void}}
 */
export function savedText(time, summary, above) {
  const body = h("div");
  const load = latest(
    () => get("/api/day/text", { time }).catch(reason),
    (answer) => {
      if (typeof answer === "string") return patch(body, h("p.bad.small", {}, answer));
      const text = h("p.saved", { dir: "auto", tabindex: 0 }, answer.text);
      patch(body, answer.text ? text : h("p.soft.small", {}, "No text was saved."));
    },
  );
  // It may have grown since, or been forgotten in part.
  const refresh = () => (element.open ? void load() : body.hasChildNodes() && patch(body));
  /** @type {HTMLDetailsElement} */
  const element = h("details", { toggle: refresh }, summary, h("div.stack.tight", {}, above, body));
  return { element, refresh };
}
