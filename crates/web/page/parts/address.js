// The address of a page that the owner saw.

import { foreign, h } from "./dom.js";

/**
 * A link back to a web page. Any other address, such as a file's or a script's, stays text.
 * @param {string | null} url
 * @returns {HTMLElement | null}
 */
export function address(url) {
  if (!url) return null;
  const link = /^https?:\/\//i.test(url) && { href: url, target: "_blank", rel: "noreferrer noopener" };
  return h("p.address.small.soft", { title: url }, link ? h("a", link, foreign(url)) : foreign(url));
}
