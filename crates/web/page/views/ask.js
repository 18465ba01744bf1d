// Ask: the conversation that the figure and `nisse ask` share.

import { get, post } from "../api.js";
import { empty, foreign, h, latest, patch } from "../parts/dom.js";
import { complain } from "../parts/feedback.js";
import { when } from "../parts/format.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */

const STAGES = { looking: "Looking things up…", connecting: "Connecting…", thinking: "Thinking…" };

/**
 * @param {Schemas["Message"]} message
 * @returns {HTMLElement}
 */
function said({ speaker, at, text, sources, note }) {
  const who = { owner: "You", nisse: "nisse", model: "nisse, with the chat model" }[speaker];
  return h(
    "li.stack.tight.message",
    { class: speaker !== "owner" && "card" },
    h("p.soft.small", {}, `${who} · ${when(at)}`),
    h("p.said", {}, foreign(text)),
    sources.map(({ name, path }) => h("p.soft.small", {}, "From: ", foreign(path ?? name))),
    note && h("p.warning.small", {}, note),
  );
}

/** @returns {View} */
export function askView() {
  const [list, stage] = [h("div"), h("p.soft", { role: "status" })];
  const input = h("input.grow", {
    required: true,
    maxlength: 2000,
    placeholder: "Where did my tax PDF go?",
    "aria-label": "Your question",
  });
  const refresh = latest(
    () => get("/api/chat"),
    (messages) => {
      const hint = "Ask where a file went, what you were doing on Tuesday, or how the machine is.";
      patch(
        list,
        messages.length
          ? h("ol.stack", {}, messages.toReversed().map(said))
          : empty("Nothing has been asked yet", hint),
      );
    },
  );

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const text = input.value;
    input.value = "";
    try {
      patch(heard, foreign((await post("/api/chat", { text })).text));
      await refresh();
    } catch (error) {
      input.value ||= text;
      complain(error);
    }
  }

  const heard = h("p.unseen", { role: "status" });
  const form = h("form.row", { submit }, input, h("button.primary", {}, "Ask"));
  return {
    element: h("div.stack", {}, h("h1", { tabindex: -1 }, "Ask"), form, stage, heard, list),
    refresh,
    first: () => input,
    beat: (beat) => patch(stage, beat.stage && STAGES[beat.stage]),
  };
}
