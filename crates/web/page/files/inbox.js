// What is still in the inbox, and what filing it now would do.

import { get, post } from "../api.js";
import { empty, foreign, h, patch } from "../parts/dom.js";
import { button, toast } from "../parts/feedback.js";
import { count, fileName, sentence } from "../parts/format.js";

/** @import { Schemas } from "../api.js" */

/** @type {Record<string, string>} */
const OUTCOMES = { duplicate: "duplicate", skipped: "left alone", failed: "would fail" };

/**
 * @param {Schemas["Preview"]} preview
 * @returns {HTMLElement[]}
 */
function previewed({ files, more }) {
  if (files.length === 0) return [empty("The inbox is empty", "There is nothing to file just now.")];
  const row = (/** @type {Schemas["Report"]} */ { from, to, outcome, category, reason }) =>
    h(
      "li.file",
      {},
      h(
        "div.stack",
        {},
        h("h3", {}, foreign(fileName(to ?? from))),
        h("p.soft.small", {}, to ? ["is now ", foreign(fileName(from))] : foreign(sentence(reason ?? ""))),
      ),
      h("div", {}, h("span.tag", {}, OUTCOMES[outcome] ?? category)),
    );
  const rest = more ? ` ${count(more, "more file")} not shown.` : "";
  return [h("ul.card.files", {}, files.map(row)), h("p.soft.small", {}, `Nothing was moved.${rest}`)];
}

/**
 * Files again what was put back: one line of the ledger, or all.
 * @param {number} [id]
 */
export async function fileAgain(id) {
  const reports = await post("/api/filings/again", { id });
  const [moved, stuck] = [reports.filter(({ to }) => to), reports.find(({ to }) => !to)];
  const what = moved.length === 1 ? `as ${fileName(moved[0].to ?? "")}` : count(moved.length, "file");
  toast(`Filed ${what}.${stuck ? ` ${fileName(stuck.from)} stays: ${stuck.reason}.` : ""}`, stuck ? 12 : 5);
}

/** @returns {{element: HTMLElement, refresh: () => Promise<void>, beat: (status: Schemas["Status"]) => void}} */
export function inbox() {
  const [state, again, preview] = [h("p.soft"), h("div"), h("div.stack.tight", { "aria-live": "polite" })];
  /** What the dry run on show rests on: the inbox, and what nisse had been told. */
  let basis = /** @type {{inbox: string, teaching: string} | undefined} */ (undefined);
  let inboxNow = "";
  const teaching = async () => JSON.stringify(await Promise.all([get("/api/settings"), get("/api/categories")]));

  function outdate() {
    basis = undefined;
    patch(preview, h("p.soft", {}, "Things have changed since the dry run. Preview it again to see how."));
  }

  async function dryRun() {
    basis = undefined;
    patch(preview, h("p.soft", {}, "Reading the inbox…"));
    const before = { inbox: inboxNow, teaching: await teaching() };
    patch(preview, previewed(await post("/api/preview").finally(() => patch(preview))));
    basis = before;
  }

  const heading = h("div", {}, h("h2", {}, "Still in the inbox"), state);
  return {
    element: h(
      "section.stack",
      {},
      h("div.row.apart", {}, heading, h("div.row", {}, again, button("Preview a dry run", dryRun))),
      preview,
    ),
    async refresh() {
      if (basis && (await teaching()) !== basis?.teaching && basis) outdate();
    },
    beat({ waiting, filed, inboxes }) {
      const sum = (/** @type {"undone" | "left_alone"} */ part) =>
        inboxes.reduce((all, one) => all + (one[part] ?? 0), 0);
      const [undone, other] = [sum("undone"), sum("left_alone") - sum("undone")];
      const parts = [
        waiting > 0 && `${count(waiting, "file")} ready to file.`,
        undone > 0 && `${count(undone, "file")} that you put back.`,
        other > 0 && `${count(other, waiting + undone ? "other thing" : "thing")} left alone; a dry run says why.`,
      ];
      patch(state, parts.filter(Boolean).join(" ") || "Nothing is waiting.");
      patch(again, undone > 0 && button(undone > 1 ? "File them again" : "File it again", () => fileAgain()));
      again.hidden = undone === 0;
      inboxNow = JSON.stringify([waiting, filed, inboxes]);
      if (basis && basis.inbox !== inboxNow) outdate();
    },
  };
}
