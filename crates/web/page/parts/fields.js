// A setting as a control that saves itself.

import { post } from "../api.js";
import { h, prose } from "./dom.js";
import { reason, toast } from "./feedback.js";
import { listControl } from "./list-field.js";

/** @typedef {{key: string, label: string, help: string[], choices?: string[]}} Field */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * @param {unknown} value
 * @param {string[] | undefined} choices
 * @returns {Control}
 */
function controlFor(value, choices) {
  if (choices)
    return h(
      "select",
      {},
      choices.map((choice) => h("option", {}, choice)),
    );
  if (typeof value === "boolean") return h("input", { type: "checkbox", role: "switch" });
  return h("input", typeof value === "number" ? { type: "number", step: "any" } : { spellcheck: "false" });
}

/**
 * The owner's folders have operations of their own, which refuse the system's, and list or drop the files at once.
 * @param {string[]} paths
 * @param {string[]} before
 */
async function saveFolders(paths, before) {
  for (const path of before.filter((path) => !paths.includes(path))) await post("/api/folders/remove", { path });
  for (const path of paths.filter((path) => !before.includes(path))) await post("/api/folders/add", { path });
}

/**
 * @param {Field} field
 * @param {unknown} first Its value, which also decides the kind of control.
 * @returns {{element: HTMLElement, show: (value: unknown) => void}}
 */
export function field({ key, label, help, choices }, first) {
  const list = Array.isArray(first) ? listControl(label, save) : null;
  const control = list?.input ?? controlFor(first, choices);
  const box = control instanceof HTMLInputElement && control.type === "checkbox" ? control : null;
  const problem = h("p.bad.small", { id: `${key}-problem`, role: "alert" });
  control.id = key;
  control.setAttribute("aria-describedby", `${key}-help ${key}-problem`);

  /** @param {unknown} value */
  function show(value) {
    if (list) list.show(/** @type {string[]} */ (value));
    else if (box) box.checked = value === true;
    // What the owner is typing, or has yet to mend, stays.
    else if (document.activeElement !== control && !control.ariaInvalid) control.value = `${value}`;
  }

  /**
   * @param {unknown} value
   * @param {string[]} [before] What a list held.
   * @returns {Promise<boolean>} Whether it was taken.
   */
  async function save(value, before = []) {
    try {
      if (key === "folders.paths") await saveFolders(/** @type {string[]} */ (value), before);
      else await post("/api/settings", { key, value, must_exist: true });
      [control.ariaInvalid, problem.textContent] = [null, ""];
      toast(`Saved: ${label}.`, 2);
    } catch (error) {
      [control.ariaInvalid, problem.textContent] = ["true", `Not saved. ${reason(error)}`];
      if (box) box.checked = !value;
    }
    return !control.ariaInvalid;
  }

  if (!list) control.addEventListener("change", () => save(box ? box.checked : control.value.trim()));
  show(first);
  const words = h(
    "div",
    {},
    h("label", { for: key }, label),
    h(
      "div.soft.small.stack.tight",
      { id: `${key}-help` },
      help.map((text) => h("p", {}, prose(text))),
    ),
  );
  return { element: h("div.field", { class: box && "switch" }, words, list?.element ?? control, problem), show };
}
