// What the owner means to get done, and has.

import { get, post } from "../api.js";
import { foreign, h, latest, patch } from "./dom.js";
import { button, complain, toast } from "./feedback.js";
import { when } from "./format.js";

/** @import { Schemas } from "../api.js" */

/** @returns {{element: HTMLElement, refresh: () => Promise<void>}} */
export function missions() {
  const list = h("div.stack");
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

  /** @param {Schemas["Mission"]} mission */
  function finishedRow({ id, text: wording, done_at }) {
    const reopen = async () => {
      await post("/api/missions/reopen", { id });
      toast(`Reopened: ${wording}`);
      text.focus();
      await refresh();
    };
    return h(
      "li.row.apart.mission",
      {},
      h("div", {}, h("p", {}, foreign(wording)), h("p.soft.small", {}, when(done_at ?? ""))),
      button("Reopen", reopen, { class: "little", "aria-label": `Reopen: ${wording}`, "data-key": `finished${id}` }),
    );
  }

  /** @param {Schemas["Mission"][]} all */
  function show(all) {
    const [open, finished] = [all.filter(({ done_at }) => !done_at), all.filter(({ done_at }) => done_at)];
    finished.sort((one, other) => Date.parse(other.done_at ?? "") - Date.parse(one.done_at ?? ""));
    patch(
      list,
      open.length
        ? h("ul.stack.tight", {}, open.map(row))
        : h("p.soft", {}, `None ${finished.length ? "is open" : "yet"}. The herald keeps your top three in mind.`),
      finished.length > 0 &&
        h(
          "details",
          {},
          h("summary", { "data-key": "finished" }, `Finished (${finished.length})`),
          h("ul.stack.tight", {}, finished.map(finishedRow)),
        ),
    );
  }

  const refresh = latest(() => get("/api/missions", { all: true }), show);

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const form = /** @type {HTMLElement} */ (event.target);
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await post("/api/missions", { text: text.value, priority: Number(priority.value) })
      .then(() => ((text.value = ""), void refresh().catch(complain)))
      .catch(complain);
    form.ariaBusy = null;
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
