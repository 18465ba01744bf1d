// A setting as a control that saves itself.

import { post } from "../api.js";
import { h, prose } from "./dom.js";
import { reason, toast } from "./feedback.js";

/** @typedef {{key: string, label: string, help: string[], choices?: string[]}} Field */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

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
  if (Array.isArray(value)) return h("textarea", { rows: 2, spellcheck: "false" });
  if (typeof value === "boolean") return h("input", { type: "checkbox", role: "switch" });
  return h("input", typeof value === "number" ? { type: "number", step: "any" } : { spellcheck: "false" });
}

/**
 * @param {Field} field
 * @param {unknown} first Its value, which also decides the kind of control.
 * @returns {{element: HTMLElement, show: (value: unknown) => void}}
 */
export function field({ key, label, help, choices }, first) {
  const control = controlFor(first, choices);
  const box = control instanceof HTMLInputElement && control.type === "checkbox" ? control : null;
  const problem = h("p.bad.small", { id: `${key}-problem`, role: "alert" });
  control.id = key;
  control.setAttribute("aria-describedby", `${key}-help ${key}-problem`);

  /** @param {unknown} value */
  function show(value) {
    if (box) box.checked = value === true;
    // What the owner is typing, or has yet to mend, stays.
    else if (document.activeElement !== control && !control.ariaInvalid)
      control.value = Array.isArray(value) ? value.join("\n") : `${value}`;
  }

  control.addEventListener("change", async () => {
    const lines = () =>
      control.value
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
    const value = box ? box.checked : Array.isArray(first) ? lines() : control.value.trim();
    try {
      await post("/api/settings", { key, value });
      [control.ariaInvalid, problem.textContent] = [null, ""];
      toast(`Saved: ${label}.`, 2);
    } catch (error) {
      [control.ariaInvalid, problem.textContent] = ["true", `Not saved. ${reason(error)}`];
      if (box) box.checked = !value;
    }
  });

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
  return { element: h("div.field", { class: box && "switch" }, words, control, problem), show };
}
