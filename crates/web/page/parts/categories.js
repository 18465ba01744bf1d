// The categories in Settings: adding, changing, renaming and removing them.

import { get, post } from "../api.js";
import { foreign, h, patch, prose } from "./dom.js";
import { ask, button, toast } from "./feedback.js";
import { count } from "./format.js";

/** @import { Schemas } from "../api.js" */
/** @typedef {Schemas["Category"]} Category */

/**
 * @param {Category[]} all
 * @param {Category} [category] None for a new one.
 * @returns {Promise<boolean>}
 */
function edit(all, category) {
  const name = h("input", { required: true, value: category?.name });
  const fields = {
    description: h("textarea", { required: !category, rows: 2 }, category?.description),
    folder: h("input", { value: category?.folder, placeholder: "~/Documents/Taxes/{year}", spellcheck: "false" }),
    name: h("input", { value: category?.file_name, placeholder: "{date} {party} {kind}", spellcheck: "false" }),
  };
  const content = [
    h("label.stack.tight", {}, "Name", name),
    h("label.stack.tight", {}, "What belongs in it", fields.description),
    h("label.stack.tight", {}, "Its own folder", fields.folder),
    h("label.stack.tight", {}, "What its files are called", fields.name),
    h(
      "p.soft.small",
      {},
      prose("Both may have `{year}`, `{month}`, `{date}`, `{party}`, `{kind}`, `{title}` and `{total}`."),
    ),
  ];
  async function save() {
    const wanted = name.value.trim();
    const taken = all.find((other) => other !== category && other.name.toLowerCase() === wanted.toLowerCase());
    if (taken) throw new Error(`there is a category ${taken.name} already`);
    const changed = Object.entries(fields).filter(([, it]) => it.value !== it.defaultValue);
    for (const [index, [field, control]] of changed.entries()) {
      const key = `categories.${category?.name ?? wanted}.${field}`;
      await post("/api/settings", { key, value: control.value.trim(), must_exist: true }).catch(async (error) => {
        // Half of a new category must not stay behind.
        if (!category && index > 0) await post("/api/categories/remove", { name: wanted });
        throw error;
      });
    }
    if (category && wanted !== category.name) await post("/api/categories/rename", { old: category.name, new: wanted });
  }
  return ask(category ? "Edit the category" : "A new category", content, "Save", save);
}

/**
 * @param {Category} category
 * @returns {Promise<boolean>}
 */
const remove = ({ name }) =>
  ask(
    `Remove ${name}?`,
    h("p", {}, "Its rules and lessons go. Its files stay where they are until you refile them."),
    "Remove",
    async () => {
      await post("/api/categories/remove", { name });
      toast(`Removed ${name}.`);
    },
  );

/** @returns {{element: HTMLElement, refresh: () => Promise<void>}} */
export function categories() {
  const list = h("ul.stack.tight");
  /** @type {Category[]} */
  let all = [];

  /** @param {Category} known */
  function row(known) {
    const { name, description, lessons, folder, built_in } = known;
    const current = () => all.find((it) => it.name === name) ?? known;
    /** @type {(label: string, change: () => Promise<boolean>) => HTMLElement} */
    const action = (label, change) =>
      button(label, () => change().then(refresh), { "aria-label": `${label} ${name}`, "data-key": `${label}-${name}` });
    const about = [description, folder && `in ${folder}`, lessons > 0 && `taught by ${count(lessons, "file")}`];
    return h(
      "li.finding",
      {},
      h("strong", {}, foreign(name)),
      h("span.soft", {}, foreign(about.filter(Boolean).join("; "))),
      h(
        "div.row",
        {},
        !built_in && action("Remove", () => remove(known)),
        action("Edit", () => edit(all, current())),
      ),
    );
  }

  async function refresh() {
    all = await get("/api/categories");
    patch(list, all.map(row));
  }

  return {
    element: h(
      "div.stack",
      {},
      list,
      h(
        "div",
        {},
        button("Add a category", () => edit(all).then(refresh)),
      ),
    ),
    refresh,
  };
}
