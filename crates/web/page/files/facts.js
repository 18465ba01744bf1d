// A paper's facts: showing them, and correcting them.

import { post } from "../api.js";
import { foreign, h } from "../parts/dom.js";
import { ask, toast } from "../parts/feedback.js";
import { bytes, longDay, money } from "../parts/format.js";

/** @import { Paper } from "./actions.js" */

const KINDS =
  "invoice receipt quote statement payslip tax ticket contract letter medical form cv manual paper photo screenshot secret";

/**
 * @param {Paper} paper
 * @returns {string | null}
 */
function payment({ paid, direct_debit }) {
  if (paid === null || paid === undefined) return null;
  return paid ? (direct_debit ? "By direct debit" : "Paid") : "Not paid";
}

/**
 * @param {Paper} paper
 * @returns {HTMLElement}
 */
export function facts(paper) {
  const rows = [
    ["Kind", paper.kind],
    [paper.issued_by_you ? "To" : "From", paper.party],
    ["Date", paper.date && longDay(paper.date)],
    ["Total", paper.total && money(paper.total, paper.currency)],
    ["Due", paper.due && longDay(paper.due)],
    ["Payment", payment(paper)],
    ["Number", paper.number],
    ["Category", paper.category],
    ["Size", bytes(paper.bytes)],
  ];
  return h(
    "dl.facts",
    {},
    rows.flatMap(([name, value]) => (value ? [h("dt.soft", {}, name), h("dd", {}, foreign(value))] : [])),
  );
}

/**
 * @param {Paper} paper
 * @returns {Promise<boolean>}
 */
export function correctFacts(paper) {
  const input = (/** @type {string | null | undefined} */ value, type = "text") =>
    h("input", { value, type, spellcheck: "false" });
  const kinds = [...new Set(["", ...KINDS.split(" "), paper.kind ?? ""])].map(
    (kind) => new Option(kind || "none", kind, false, kind === paper.kind),
  );
  const controls = {
    kind: h("select", {}, kinds),
    party: input(paper.party),
    date: input(paper.date, "date"),
    due: input(paper.due, "date"),
    total: input(paper.total),
    currency: input(paper.currency),
    number: input(paper.number),
  };
  const everywhere = h("input.tick", { type: "checkbox" });
  const offer = h(
    "label.row",
    { hidden: true },
    everywhere,
    h("span", {}, "On all papers of ", foreign(paper.party ?? "")),
  );
  controls.party.addEventListener("input", () => (offer.hidden = !paper.party || !controls.party.value.trim()));
  const fields = Object.entries(controls).map(([name, control]) =>
    h("label.stack.tight", {}, name[0].toUpperCase() + name.slice(1), control),
  );
  const values = () => Object.entries(controls).map(([name, control]) => [name, control.value]);
  const before = Object.fromEntries(values());
  return ask("Edit the facts", [h("div.pairs", {}, fields), offer], "Save", async () => {
    // What is sent counts as the owner's word, so what they left as it was is not.
    const typed = Object.fromEntries(values().filter(([name, value]) => value !== before[name]));
    if (Object.keys(typed).length === 0) return;
    if (everywhere.checked && typed.party && paper.party) {
      typed.party = (await post("/api/parties/rename", { old: paper.party, new: typed.party })).name;
    }
    await post("/api/papers/facts", { id: paper.id, ...typed });
    toast(paper.state === "filed" ? "Saved. Refile, under History, brings its name up to date." : "Saved.");
  });
}
