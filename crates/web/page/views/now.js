// Now: what nisse is doing, and what it has done.

import { get, post } from "../api.js";
import { foreign, h, latest, patch, prose } from "../parts/dom.js";
import { button } from "../parts/feedback.js";
import { bytes, count, fileName, length, number, sentence, when } from "../parts/format.js";
import { plot } from "../parts/plot.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */

/** @type {Record<string, string>} */
const WAITING = {
  input: "Waiting for you to stop typing",
  inhibited: "Waiting for your film or call to end",
  battery: "Waiting for mains power",
  heat: "Waiting for the machine to cool",
  cpu: "Waiting for your programs to finish",
  measuring: "Checking that the machine is quiet",
};

const CAPTURE = {
  off: "",
  screencast: "Capture is on",
  idle: "Capture is on",
  paused: "Capture is paused",
  stopped: "Capture has stopped",
};

/**
 * @param {Schemas["Status"]} status
 * @returns {string}
 */
function headline({ gate, paused }) {
  if (paused) return "Paused";
  if (gate.state === "waiting") return WAITING[gate.obstacle ?? ""] ?? "Waiting";
  return gate.state === "working" ? "Working while you’re away" : "Resting";
}

/**
 * @param {Schemas["Status"]} status
 * @returns {(Node | string)[]}
 */
function detail({ gate, paused, paused_until, waiting, in_hand }) {
  const queue = waiting > 0 ? ` ${count(waiting, "file")} to file.` : "";
  if (paused) return [`Until ${paused_until ? when(paused_until) : "you resume"}.${queue}`];
  return in_hand ? ["In hand: ", foreign(fileName(in_hand)), `.${queue}`] : prose(sentence(gate.reason) + queue);
}

/**
 * @param {Schemas["Overview"]} overview
 * @returns {HTMLElement[]}
 */
function counters({ filed, yields, milliseconds_per_file, seconds_saved, embedded_model, chat_model, bytes_uploaded }) {
  const [time, tokens] = [
    embedded_model.milliseconds + chat_model.milliseconds,
    embedded_model.tokens + chat_model.tokens,
  ];
  const split = (/** @type {string} */ part) =>
    chat_model.milliseconds ? `${part} by a chat model` : "all by the built-in model";
  return [
    ["Files filed", number(filed), "and not undone"],
    ["Gave the machine back", count(yields, "time"), "stopping in mid-work"],
    ["Time per file", filed ? length(milliseconds_per_file / 1000) : "–", "to read and decide, on average"],
    ["Time saved", length(seconds_saved), "if a file takes you 20 s"],
    ["Model time", length(time / 1000), split(length(chat_model.milliseconds / 1000))],
    ["Tokens", number(tokens), split(number(chat_model.tokens))],
    [
      "Uploaded",
      bytes(bytes_uploaded),
      bytes_uploaded ? "to a model or a server that you named" : "nothing has left this machine",
    ],
  ].map(([name, figure, note]) =>
    h("div", {}, h("dt", {}, name), h("dd.figure", {}, figure), h("dd.soft.small", {}, note)),
  );
}

/** @returns {View} */
export function nowView() {
  const state = h("h1.state", { tabindex: -1, "aria-live": "polite" }, "Connecting");
  const [why, controls, problems] = [h("p.soft"), h("div.row"), h("ul.stack.tight")];
  const capture = h("p.capture", { role: "status", hidden: true });
  const [digest, totals, cpu] = [h("div.digest"), h("dl.counters"), plot()];

  /** @param {Schemas["Status"]} status */
  function show(status) {
    state.className = `state ${status.paused ? "" : status.gate.state}`;
    patch(state, headline(status));
    patch(why, detail(status));
    const { state: mode, reason } = status.capture;
    capture.hidden = mode === "off";
    capture.classList.toggle("on", mode === "screencast" || mode === "idle");
    patch(capture, h("strong", {}, `${CAPTURE[mode]}. `), reason && prose(sentence(reason)));
    const pause = (/** @type {string | undefined} */ duration) => async () =>
      show(await post("/api/pause", { duration }));
    patch(
      controls,
      status.paused
        ? button("Resume", async () => show(await post("/api/resume")), { class: "primary", "data-key": "pause" })
        : [
            button("Pause", pause(undefined), { "data-key": "pause" }),
            button("Pause for an hour", pause("1h"), { "data-key": "pause" }),
          ],
    );
    const fires = status.fires.map((job) => `the job ${job.name} keeps failing: ${job.last_run?.outcome}`);
    const wrong = [...status.problems, ...fires];
    problems.hidden = wrong.length === 0;
    patch(
      problems,
      wrong.map((problem) => h("li.notice", {}, prose(sentence(problem)))),
    );
  }

  return {
    element: h(
      "div.stack.wide",
      {},
      h("div.stack", {}, h("div.row.apart", {}, h("div.stack.tight", {}, state, why), controls), capture, problems),
      digest,
      cpu.element,
      h("section.stack", {}, h("h2", {}, "So far"), totals),
    ),
    refresh: latest(
      () => get("/api/overview"),
      (overview) => {
        const look = overview.wanting_look > 0 && [" ", h("a", { href: "#files/look" }, "Have a look")];
        patch(digest, h("p", {}, overview.digest[0]), h("p", {}, overview.digest[1], look));
        patch(totals, counters(overview));
      },
    ),
    beat({ status }) {
      show(status);
      cpu.draw();
    },
  };
}
