// The search and its filters, which are kept in the page's address.

import { h, patch } from "../parts/dom.js";
import { number } from "../parts/format.js";

/** @import { Schemas } from "../api.js" */
/** @typedef {{search: string, kind: string, party: string, whole_name: boolean, since: string, until: string, folder: string}} Filter */

/** @type {[name: string, label: string, facet: "kinds" | "parties" | "years" | "folders"][]} */
const CHOICES = [
  ["kind", "Any kind", "kinds"],
  ["party", "Any party", "parties"],
  ["year", "Any year", "years"],
  ["folder", "Any folder", "folders"],
];

/**
 * @param {() => unknown} changed
 * @returns {{element: HTMLElement, read: () => Filter, isSet: () => boolean, offer: (facets: Schemas["Facets"]) => void}}
 */
export function filters(changed) {
  const [view, query] = location.hash.split(/\?(.*)/s);
  const wanted = new URLSearchParams(query);
  /** @type {(name: string) => (event: Event) => void} */
  const set = (name) => (event) => {
    const { value } = /** @type {HTMLInputElement} */ (event.target);
    if (value) wanted.set(name, value);
    else wanted.delete(name);
    history.replaceState(null, "", wanted.size ? `${view}?${wanted}` : view);
    changed();
  };
  const search = h("input.grow", {
    type: "search",
    placeholder: "Search names and text",
    "aria-label": "Search names and text",
    maxlength: 200,
    value: wanted.get("q"),
    input: set("q"),
  });
  const selects = CHOICES.map(([name]) =>
    h("select", { "aria-label": name[0].toUpperCase() + name.slice(1), change: set(name) }),
  );
  const value = (/** @type {string} */ name) => wanted.get(name) ?? "";

  return {
    element: h("div.row.filters", { role: "search" }, search, selects),
    isSet: () => wanted.size > 0,
    read: () => ({
      search: value("q"),
      kind: value("kind"),
      party: value("party"),
      whole_name: true,
      since: value("year"),
      until: value("year"),
      folder: value("folder"),
    }),
    offer(facets) {
      // What all the folders start with tells none from another.
      const top = facets.folders[0]?.name.replace(/[^/]*$/, "") ?? "";
      CHOICES.forEach(([name, label, facet], index) => {
        const known = facet === "years" ? [...facets.years].reverse() : facets[facet];
        const all =
          value(name) && !known.some((it) => it.name === value(name))
            ? [{ name: value(name), files: 0 }, ...known]
            : known;
        const shown = (/** @type {string} */ text) =>
          facet === "folders" && text.startsWith(top) ? text.slice(top.length) : text;
        const options = all.map((it) => h("option", { value: it.name }, `${shown(it.name)} (${number(it.files)})`));
        patch(selects[index], new Option(label, ""), options);
        selects[index].value = value(name);
      });
    },
  };
}
