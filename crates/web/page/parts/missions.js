// What the owner means to get done.

import { get, post } from "../api.js";
import { foreign, h, latest, patch } from "./dom.js";
import { button, complain, toast } from "./feedback.js";

/** @import { Schemas } from "../api.js" */

/** @returns {{element: HTMLElement, refresh: () => Promise<void>}} */
export function missions() {
  const list = h("div");
  const text = h("input.grow", {
    required: true,
    maxlength: 200,
    placeholder: "A new mission",
    "aria-label": "A new mission",
  });
  const priority = h(
    "select",
    { "aria-label": "Its priority" },
    [1, 2, 3].map((value) => h("option", { value, selected: value === 3 }, `#${value}`)),
  );

  /** @param {Schemas["Mission"]} mission */
  function row({ id, text: wording, priority: rank }) {
    const done = async () => {
      await post("/api/missions/done", { id });
      toast(`Done: ${wording}`);
      text.focus();
      await refresh();
    };
    return h(
      "li.row.apart.mission",
      {},
      h("span", {}, h("span.soft.figure", {}, `#${rank} `), foreign(wording)),
      button("Done", done, { class: "small", "aria-label": `Done: ${wording}`, "data-key": `mission${id}` }),
    );
  }

  const refresh = latest(
    () => get("/api/missions"),
    (open) =>
      patch(
        list,
        open.length
          ? h("ul.stack.tight", {}, open.map(row))
          : h("p.soft", {}, "None yet. The herald keeps your top three in mind."),
      ),
  );

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    post("/api/missions", { text: text.value, priority: Number(priority.value) })
      .then(() => ((text.value = ""), refresh()))
      .catch(complain);
  }

  return {
    element: h(
      "section.stack",
      {},
      h("h2", {}, "Missions"),
      list,
      h("form.row", { submit }, text, priority, h("button", {}, "Add")),
    ),
    refresh,
  };
}
