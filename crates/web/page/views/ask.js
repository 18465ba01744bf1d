// Ask: the conversation that the figure and `nisse ask` share.

import { get, post } from "../api.js";
import { address } from "../parts/address.js";
import { empty, foreign, h, latest, patch } from "../parts/dom.js";
import { complain } from "../parts/feedback.js";
import { dayOf, when } from "../parts/format.js";
import { openButton } from "../parts/open.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */

const STAGES = { looking: "Looking things up…", connecting: "Connecting…", thinking: "Thinking…" };

/**
 * @param {Schemas["Citation"]} cited
 * @param {string} lead
 * @returns {HTMLElement}
 */
function source({ source, name, path, filing, page, url, during }, lead) {
  const at = during && source !== "timeline" ? `?${new URLSearchParams({ at: during[0], source })}` : "";
  return h(
    "div.row.apart",
    {},
    h(
      "div.stack.tight.grow",
      {},
      h("p.soft.small", {}, lead, foreign(path ?? name), page && `, page ${page}`),
      address(url),
    ),
    filing !== null && openButton(filing, page, name),
    during && h("a.small", { href: `#day/${dayOf(during[0])}${at}` }, "Show in its day"),
  );
}

/**
 * @param {Schemas["Message"]} message
 * @returns {HTMLElement}
 */
function said({ speaker, at, text, answered, sources, note }) {
  const who = { owner: "You", nisse: "nisse", model: "nisse, with the chat model" }[speaker];
  return h(
    "li.stack.tight.message",
    { class: speaker !== "owner" && "card" },
    h("p.soft.small", {}, `${who} · ${when(at)}`),
    h("p.said", {}, foreign(text)),
    sources.map((cited) => source(cited, answered === false ? "Nearest: " : "From: ")),
    note && h("p.warning.small", {}, note),
  );
}

/**
 * The newest exchange first, and in each the question above its answer.
 * @param {Schemas["Message"][]} messages Oldest first.
 * @returns {Schemas["Message"][]}
 */
function newestFirst(messages) {
  /** @type {Schemas["Message"][][]} */
  const exchanges = [];
  for (const message of messages) {
    if (message.speaker === "owner" || !exchanges.length) exchanges.unshift([]);
    exchanges[0].push(message);
  }
  return exchanges.flat();
}

/** @returns {View} */
export function askView() {
  const [list, stage] = [h("div"), h("p.soft", { role: "status" })];
  const input = h("input.grow", {
    required: true,
    maxlength: 2000,
    placeholder: "When is the electricity bill due?",
    "aria-label": "Your question",
  });
  const refresh = latest(
    () => get("/api/chat"),
    (messages) => {
      const hint = "Ask what a paper says, what you spent, what you did on Tuesday, or how the machine is.";
      patch(
        list,
        messages.length
          ? h("ol.stack", {}, newestFirst(messages).map(said))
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
      patch(heard, foreign((await post("/api/chat", { text, quiet: true })).text));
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
