// The doctor's findings, and how the jobs are doing.

import { get, post } from "../api.js";
import { h, latest, patch, prose } from "./dom.js";
import { button, reason, toast } from "./feedback.js";
import { sentence, when } from "./format.js";

/** @import { Schemas } from "../api.js" */

const LEVELS = { ok: "Fine", warning: "Warning", failure: "Failure" };

/** @returns {{element: HTMLElement, refresh: () => Promise<void>}} */
export function doctor() {
  const list = h("div", { "aria-live": "polite" });
  const row = (/** @type {Schemas["Finding"]} */ { check, level, message }) =>
    h(
      "li.finding",
      {},
      h("strong", {}, check),
      h("span.soft", {}, prose(sentence(message))),
      h("span.small", { class: level }, LEVELS[level]),
    );
  const examine = latest(
    () => post("/api/doctor").catch(reason),
    (findings) =>
      patch(list, typeof findings === "string" ? h("p.bad", {}, findings) : h("ul.stack.tight", {}, findings.map(row))),
  );
  const refresh = () => (patch(list, h("p.soft", {}, "Checking…")), examine());
  return { element: h("div.stack", {}, list, h("div", {}, button("Check again", refresh))), refresh };
}

/**
 * @param {Schemas["JobStatus"]} job
 * @returns {HTMLElement}
 */
function standing({ out_of_service, off, fire, failures, last_run }) {
  if (out_of_service) return h("span.warning", {}, "Out of service");
  if (off) return h("span.soft", {}, "Off: ", prose(off));
  if (!last_run) return h("span.soft", {}, "Has not run yet");
  const verdict = fire ? `Failed ${failures} times in a row` : last_run.failed ? "Failed" : "Fine";
  return h(
    "span.soft",
    {},
    h("span", { class: last_run.failed ? "failure" : "ok" }, verdict),
    ` · ${when(last_run.at)} · ${last_run.outcome}`,
  );
}

/** @returns {{element: HTMLElement, refresh: () => Promise<void>}} */
export function jobs() {
  const element = h("ul.stack");

  /** @param {Schemas["JobStatus"]} job */
  function row(job) {
    const { name, out_of_service } = job;
    const run = async () => (toast(sentence(`${name}: ${(await post("/api/jobs/run", { name })).outcome}`)), refresh());
    const toggle = async () => (await post("/api/jobs/service", { name, out_of_service: !out_of_service }), refresh());
    const actions = !job.off && [
      button("Run now", run, { "data-key": `run-${name}` }),
      button(out_of_service ? "Put back" : "Take out", toggle, { "data-key": `service-${name}` }),
    ];
    return h(
      "li.finding",
      {},
      h("strong", {}, name),
      h("div", {}, h("p", {}, job.purpose), h("p.small", {}, standing(job))),
      h("div.row", { role: "group", "aria-label": name }, actions),
    );
  }

  /** @type {() => Promise<void>} */
  const refresh = latest(
    () => get("/api/jobs"),
    (all) => patch(element, all.map(row)),
  );
  return { element, refresh };
}
