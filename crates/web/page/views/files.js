// Files: what wants a look, a dry run, and the whole ledger.

import { get, post } from "../api.js";
import { empty, foreign, h, latest, patch, prose } from "../parts/dom.js";
import { button, complain } from "../parts/feedback.js";
import { filings } from "../parts/filings.js";
import { count, fileName, number, sentence } from "../parts/format.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */

/**
 * A list of the ledger's lines, a page at a time.
 * @param {boolean} look Only those that want a look.
 * @param {() => string} search
 * @param {() => HTMLElement} nothing
 * @param {() => Promise<unknown>} refreshAll
 * @returns {{element: HTMLElement, refresh: () => Promise<void>, restart: () => Promise<void>}}
 */
function pages(look, search, nothing, refreshAll) {
  const element = h("div.stack", { tabindex: -1 });
  /** @type {number[]} The `before` of each page after the first. */
  const trail = [];
  const turn = (/** @type {() => unknown} */ step) => () => (
    step(),
    refresh().then(() => element.querySelector("li")?.focus())
  );
  /** @param {number} id The focus goes to its row; or, if that has left the list, to the one that followed it. */
  const changed = async (id) => {
    await refreshAll();
    const rows = [...element.querySelectorAll("li")];
    (rows.find((row) => Number(row.dataset.key) <= id) ?? rows.at(-1) ?? element).focus();
  };
  /** @type {() => Promise<void>} */
  const refresh = latest(
    () => get("/api/filings", { look, search: search(), before: trail.at(-1), limit: look ? 10 : 25 }),
    ({ filings: lines, next }) => {
      if (lines.length === 0 && trail.pop()) return void refresh().catch(complain);
      const newer =
        trail.length > 0 &&
        button(
          "Newer",
          turn(() => trail.pop()),
          { "data-key": "newer" },
        );
      const older = next
        ? button(
            "Older",
            turn(() => trail.push(next)),
            { "data-key": `older${next}` },
          )
        : false;
      const list = lines.length ? filings(lines, look, changed) : nothing();
      patch(
        element,
        list,
        (newer || older) && h("div.row", {}, newer, older, h("span.soft.small", {}, `Page ${trail.length + 1}`)),
      );
    },
  );
  return { element, refresh, restart: () => ((trail.length = 0), refresh()) };
}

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
      h(
        "div",
        {},
        h(
          "span.tag",
          {},
          outcome === "filed"
            ? category
            : { duplicate: "duplicate", skipped: "left alone", failed: "would fail" }[outcome],
        ),
      ),
    );
  const rest = more ? ` ${count(more, "more file")} not shown.` : "";
  return [h("ul.card.files", {}, files.map(row)), h("p.soft.small", {}, `Nothing was moved.${rest}`)];
}

/** @returns {View} */
export function filesView() {
  const [total, preview] = [h("p.soft"), h("div.stack.tight", { "aria-live": "polite" })];
  const search = h("input", {
    type: "search",
    placeholder: "Search names and summaries",
    "aria-label": "Search the ledger",
    maxlength: 200,
  });
  /** @type {() => Promise<unknown>} */
  const refresh = () => Promise.all([looks.refresh(), ledger.refresh()]);
  const calm = () => empty("Nothing wants a look", "Bills, and files that nisse is unsure of, wait for you here.");
  const blank = () =>
    search.value.trim()
      ? empty(
          "No file matches",
          "This searches names, titles and summaries. The search under Day reads their text too.",
        )
      : empty(
          "Nothing has been filed yet",
          prose("That happens while you are away, or now with `nisse tidy ~/Downloads`."),
        );
  const [looks, ledger] = [pages(true, () => "", calm, refresh), pages(false, () => search.value, blank, refresh)];
  search.addEventListener("input", () => ledger.restart().catch(complain));
  const dryRun = async () => {
    patch(preview, h("p.soft", {}, "Reading the inbox…"));
    patch(preview, previewed(await post("/api/preview").finally(() => patch(preview))));
  };
  const inbox = h("p.soft");

  return {
    element: h(
      "div.stack.wide",
      {},
      h("h1.unseen", { tabindex: -1 }, "Files"),
      h(
        "section.stack",
        { id: "looks-list" },
        h("div.stack.tight", {}, h("h2.lead", {}, "Wants a look"), total),
        looks.element,
      ),
      h(
        "section.stack",
        {},
        h(
          "div.row.apart",
          {},
          h("div", {}, h("h2", {}, "Still in the inbox"), inbox),
          button("Preview a dry run", dryRun),
        ),
        preview,
      ),
      h("section.stack", { id: "ledger" }, h("div.row.apart", {}, h("h2", {}, "The ledger"), search), ledger.element),
    ),
    refresh,
    first: () => looks.element.querySelector("li"),
    beat({ status }) {
      patch(
        total,
        status.wanting_look
          ? `${number(status.wanting_look)} of ${count(status.filed, "filed file")}. The arrow keys choose one, and a letter acts on it.`
          : "All is in order.",
      );
      patch(inbox, status.waiting ? `${count(status.waiting, "file")} ready to file.` : "Nothing is waiting.");
    },
  };
}
