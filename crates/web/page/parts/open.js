// A button that opens a document on the desktop.

import { post } from "../api.js";
import { h } from "./dom.js";
import { complain } from "./feedback.js";

/**
 * @param {number} id Its line of the ledger.
 * @param {number | null} page
 * @param {string} name
 * @returns {HTMLElement}
 */
export function openButton(id, page, name) {
  const click = () => post("/api/papers/open", { id, page }).catch(complain);
  return h("button", { type: "button", click, "aria-label": `Open ${name}` }, "Open");
}
