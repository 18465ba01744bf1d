// A setting that is a list. Each addition and removal is saved as it is made, and nothing half typed is.

import { foreign, h, patch } from "./dom.js";
import { button } from "./feedback.js";

/**
 * @param {string} label
 * @param {(items: string[], before: string[]) => Promise<boolean>} save Says whether they were taken.
 * @returns {{element: HTMLElement, input: HTMLInputElement, show: (items: string[]) => void}}
 */
export function listControl(label, save) {
  /** @type {string[]} */
  let items = [];
  const [list, input] = [h("ul.stack.tight"), h("input.grow", { spellcheck: "false" })];

  /** @param {string[]} now */
  function show(now) {
    items = now;
    const remove = (/** @type {string} */ item) =>
      button("Remove", () => change(items.filter((other) => other !== item)).then(() => input.focus()), {
        class: "little",
        "aria-label": `Remove ${item}`,
        "data-key": `${label} ${item}`,
      });
    patch(
      list,
      items.map((item) => h("li.row.apart.item", {}, h("span", {}, foreign(item)), remove(item))),
    );
    list.hidden = items.length === 0;
  }

  /** @param {string[]} next */
  async function change(next) {
    const taken = await save(next, items);
    if (taken) show(next);
    return taken;
  }

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const typed = input.value.trim();
    if (typed && (await change([...new Set([...items, typed])]))) input.value = "";
  }

  const form = h("form.row", { submit }, input, h("button", { "aria-label": `Add to ${label}` }, "Add"));
  return { element: h("div.stack.tight", {}, list, form), input, show };
}
