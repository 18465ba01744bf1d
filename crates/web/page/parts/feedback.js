// Telling the owner how an action went, and asking them first.

import { sentence } from "./format.js";
import { byId, h, prose } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

let fading = 0;

/**
 * @param {string} text
 * @param {number} [seconds]
 * @param {() => Promise<unknown>} [takeBack]
 */
export function toast(text, seconds = 5, takeBack) {
  const offer =
    takeBack && button("Take back", () => (byId("toast").replaceChildren(), takeBack()), { class: "little" });
  byId("toast").replaceChildren(h("p", {}, text, offer));
  clearTimeout(fading);
  fading = setTimeout(() => byId("toast").replaceChildren(), seconds * 1000);
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export const reason = (error) => sentence(error instanceof Error ? error.message : `${error}`);

/** @param {unknown} error */
export const complain = (error) => toast(reason(error), 12);

/**
 * A button that ignores presses while its action runs, and tells of a failure. It is never disabled, which would
 * drop the focus. The second click of a double click would meet whatever has taken the button's place, so it does
 * nothing, unless the button has `data-repeats`.
 * @param {Child} label
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 * @returns {HTMLButtonElement}
 */
export function button(label, action, attributes = {}) {
  const click = async (/** @type {MouseEvent} */ event) => {
    if (element.ariaDisabled || (event.detail > 1 && !attributes["data-repeats"])) return;
    element.ariaDisabled = "true";
    await Promise.resolve().then(action).catch(complain);
    element.ariaDisabled = null;
  };
  const element = h("button", { type: "button", ...attributes, click }, label);
  return element;
}

/**
 * Shows a form in a dialog until `submit` succeeds or the owner cancels. A failure is shown in the dialog.
 * @param {string} title
 * @param {Child} content
 * @param {string | null} verb The button that submits; none if the content has its own.
 * @param {(pressed: HTMLButtonElement) => Promise<unknown>} submit
 * @returns {Promise<boolean>} Whether it was submitted.
 */
export function ask(title, content, verb, submit) {
  const problem = h("p.bad", { role: "alert" });
  const cancel = h("button", { type: "button", click: () => dialog.close() }, "Cancel");
  const buttons = h("div.row", {}, verb && h("button.primary", {}, verb), cancel);
  const form = h("form.stack", {}, h("h2", { id: "question" }, title), content, problem, buttons);
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-labelledby": "question" }, form);
  // A double click on the button that opened it must not answer it too.
  form.addEventListener("click", (event) => {
    if (event.detail > 1 && /** @type {Element} */ (event.target).closest("button")) event.preventDefault();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await submit(/** @type {HTMLButtonElement} */ (event.submitter)).then(
      () => dialog.close("done"),
      (error) => problem.replaceChildren(...prose(reason(error))),
    );
    form.ariaBusy = null;
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((closed) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      closed(dialog.returnValue === "done");
    });
  });
}
