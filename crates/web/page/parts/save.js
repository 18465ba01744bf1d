// Files for the owner to keep.

import { h } from "./dom.js";

/** Whether the browser's language writes 1,5, as its spreadsheet then will. */
export const decimal_comma = (1.5).toLocaleString().includes(",");

/**
 * Hands the browser a file to save.
 * @param {string} name
 * @param {Blob} content
 */
export function save(name, content) {
  const link = h("a", { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
