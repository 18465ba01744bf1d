// What nisse has moved: the inbox, the runs that can be undone, refiling, and the ledger.

import { get, post } from "../api.js";
import { empty, foreign, h, latest, patch, prose } from "../parts/dom.js";
import { ask, button, complain, toast } from "../parts/feedback.js";
import { count, fileName, when } from "../parts/format.js";
import { tellUndone } from "./actions.js";
import { fileAgain, inbox } from "./inbox.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */

/** @type {Record<string, string>} */
const STATES = {
  undone: "put back",
  missing: "moved or deleted",
  gone: "no longer there",
  trashed: "in the trash",
  put_away: "put away",
};
/** @type {Record<string, string>} */
const RUNS = {
  tidy: "Filed at your word",
  absence: "Filed while you were away",
  refile: "Refiled",
  trash: "Put in the trash",
};
/** Moves of a refiling that are listed. */
const SHOWN = 200;

/** @returns {Promise<unknown>} */
async function refile() {
  toast("Working out where things belong…", 600);
  const { files, left_alone } = await post("/api/refile", { dry_run: true });
  const kept = left_alone ? ` Left alone, as you placed or named them: ${count(left_alone, "file")}.` : "";
  toast(files.length ? "Nothing has moved yet." : `Everything is where it belongs.${kept}`);
  const row = (/** @type {Schemas["Refiled"]} */ { from, to }) =>
    h("li", {}, h("p", {}, foreign(to)), h("p.soft", {}, "is now ", foreign(from)));
  const plan = h(
    "ul.stack.tight.small.plan",
    { tabindex: 0, "aria-label": "The moves" },
    files.slice(0, SHOWN).map(row),
  );
  const go = async () => {
    const done = (await post("/api/refile", { dry_run: false })).files;
    const stuck = done.find((file) => !file.moved);
    toast(
      `Moved ${count(done.filter((file) => file.moved).length, "file")}.${stuck ? ` ${fileName(stuck.from)} stays: ${stuck.reason}.` : ""}`,
      12,
    );
  };
  return (
    files.length &&
    ask(
      `Move ${count(files.length, "file")}?`,
      [plan, h("p.soft", {}, `One undo takes it back.${kept}`)],
      "Move them",
      go,
    )
  );
}

/** @returns {View} */
export function historyTab() {
  const [waiting, runs, ledger] = [inbox(), h("div"), h("div.stack", { tabindex: -1 })];
  /** @type {number[]} The `before` of each page after the first. */
  const trail = [];
  /** @type {(label: string, key: string, change: () => Promise<unknown>) => HTMLElement} */
  const changer = (label, key, change) =>
    button(label, () => change().finally(refresh), { class: "little", "data-key": key });

  /** @param {Schemas["Run"]} run */
  function runRow({ id, kind, at, files }) {
    const what = `${RUNS[kind]}: ${count(files, "file")}`;
    const undo = () =>
      ask("Undo this run?", h("p", {}, `${what}, on ${when(at)}.`), "Undo", async () =>
        tellUndone((await post("/api/undo", { run: id })).files),
      );
    return h(
      "li.file",
      {},
      h("p", {}, what, h("span.soft.small", {}, ` · ${when(at)}`)),
      h("div", {}, changer("Undo this run", `run${id}`, undo)),
    );
  }

  /**
   * @param {Schemas["Filing"]} line
   * @param {number} index
   * @param {Schemas["Filing"][]} lines The newest first.
   */
  function lineRow({ id, from, to, state, outcome, category, at }, index, lines) {
    const isFiledSince = lines.slice(0, index).some((newer) => newer.from === from);
    const [name, undo] = [fileName(to ?? ""), async () => tellUndone((await post("/api/undo", { id })).files)];
    const tags = [outcome === "duplicate" ? "duplicate" : category, STATES[state]].map(
      (tag) => tag && h("span.tag", {}, tag),
    );
    const was = fileName(from) === name ? "kept its name" : ["was ", foreign(fileName(from))];
    return h(
      "li.file",
      {},
      h(
        "div.stack",
        {},
        h("div.row", {}, h("h3", {}, foreign(name)), tags),
        h("p.soft.small", {}, was, ` · ${when(at)}`),
      ),
      h(
        "div.row",
        { role: "group", "aria-label": name },
        ["filed", "trashed"].includes(state) && changer("Undo", `line${id}`, undo),
        state === "undone" && !isFiledSince && changer("File again", `line${id}`, () => fileAgain(id)),
      ),
    );
  }

  /** @type {() => Promise<void>} */
  const refresh = latest(
    () => Promise.all([get("/api/filings", { before: trail.at(-1) }), get("/api/runs"), waiting.refresh()]),
    ([{ filings, next }, recent]) => {
      if (filings.length === 0 && trail.pop()) return void refresh().catch(complain);
      const turn = (/** @type {() => unknown} */ step) => () => (step(), refresh().then(() => ledger.focus()));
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
      const none = empty(
        "Nothing has been filed yet",
        prose("That happens while you are away, or now with `nisse tidy ~/Downloads`."),
      );
      const pages =
        (newer || older) && h("div.row", {}, newer, older, h("span.soft.small", {}, `Page ${trail.length + 1}`));
      patch(ledger, filings.length ? h("ul.card.files", {}, filings.map(lineRow)) : none, pages);
      patch(
        runs,
        recent.length ? h("ul.card.files", {}, recent.map(runRow)) : h("p.soft", {}, "There is nothing to undo."),
      );
    },
  );

  const runsHeading = h(
    "div",
    {},
    h("h2", {}, "Runs"),
    h("p.soft", {}, "Refiling applies today’s rules, lessons and patterns to what is filed."),
  );
  return {
    element: h(
      "div.stack.wide",
      {},
      waiting.element,
      h(
        "section.stack",
        { id: "runs" },
        h(
          "div.row.apart",
          {},
          runsHeading,
          button("Refile…", () => refile().finally(refresh)),
        ),
        runs,
      ),
      h("section.stack", { id: "ledger" }, h("h2", {}, "The ledger"), ledger),
    ),
    refresh,
    beat: ({ status }) => waiting.beat(status),
  };
}
