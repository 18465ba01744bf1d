// Recall, over the journal and the filed documents. The search is kept with the browser's history entry, so that Back
// returns to it, and not in the address, which the browser would keep after its words were forgotten here.

import { get } from "../api.js";
import { address } from "./address.js";
import { empty, foreign, h, latest, patch } from "./dom.js";
import { reason } from "./feedback.js";
import { count, fileName, when } from "./format.js";
import { openButton } from "./open.js";
import { SIDES, playButton } from "./player.js";

/** @import { Schemas } from "../api.js" */

const HITS = 20;
/** Meaning is asked for only once the typing has rested. */
const REST_MS = 400;
const HOW = { words: "", some_words: " · some of the words", meaning: " · by meaning" };

/**
 * @param {string} text
 * @param {string} query
 * @returns {HTMLElement}
 */
function marked(text, query) {
  const words = query.match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const pieces = words.length ? text.split(new RegExp(`(${words.join("|")})`, "iu")) : [text];
  return h(
    "p",
    { dir: "auto" },
    pieces.map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece)),
  );
}

/**
 * @param {Schemas["Hit"]} hit
 * @param {string} query
 * @returns {HTMLElement}
 */
function row(hit, query) {
  const { time, source, app, title, path, id, page, url, snippet, matched, segment, offset_seconds, side } = hit;
  const href = `#day/${time.slice(0, 10)}?${new URLSearchParams({ at: time, source })}`;
  const inFile = path && [foreign(path), page ? `, page ${page}` : ""];
  const where = inFile || h("a", { href, "data-key": href }, "Show in its day");
  return h(
    "li.file",
    {},
    h(
      "div.stack",
      {},
      h("h3", {}, foreign(side ? SIDES[side] : path ? fileName(path) : title || (app ?? ""))),
      snippet !== title && marked(snippet, query),
      address(url),
      h("p.soft.small", {}, when(time), app && [" · ", foreign(app)], `${HOW[matched]} · `, where),
    ),
    h(
      "div.row",
      {},
      h("span.tag", {}, source),
      id !== null && openButton(id, page, fileName(path ?? title)),
      segment !== null && playButton("Play", segment, offset_seconds ?? 0, { "aria-label": `Play from ${when(time)}` }),
    ),
  );
}

/**
 * @param {HTMLElement} instead What the results take the place of.
 * @returns {{input: HTMLElement, results: HTMLElement, restored: Promise<void>, arrive: () => void}}
 */
export function search(instead) {
  /** @type {{query?: string, wordsOnly?: boolean, followed?: string}} */
  const kept = history.state ?? {};
  const input = h("input", {
    type: "search",
    placeholder: "Where did I see…",
    "aria-label": "Search the journal and your documents",
    maxlength: 500,
    value: kept.query,
  });
  const [found, list] = [h("h2", { "aria-live": "polite" }), h("div")];
  const results = h("section.stack", { hidden: true }, found, list);
  let [wordsOnly, resting] = [kept.wordsOnly ?? true, 0];
  /** Whether the hits that are shown were found by words alone. */
  let shownWordsOnly = wordsOnly;

  const ask = latest(
    () => get("/api/recall", { query: input.value, words_only: wordsOnly, limit: HITS }).catch(reason),
    (hits) => {
      if (typeof hits === "string") return (patch(found, "No search"), patch(list, empty("That did not work", hits)));
      shownWordsOnly = wordsOnly;
      const more = wordsOnly && !input.value.includes('"');
      if (more) resting = setTimeout(() => ((wordsOnly = false), ask()), REST_MS);
      patch(found, more && !hits.length ? "Searching…" : count(hits.length, "hit"));
      patch(
        list,
        hits.length
          ? h(
              "ul.card.files",
              {},
              hits.map((hit) => row(hit, input.value)),
            )
          : !more && empty("Nothing was found", "Try fewer words, or describe it another way."),
      );
    },
  );

  async function show() {
    results.hidden = !(instead.hidden = input.value.trim() !== "");
    if (instead.hidden) await ask();
  }

  input.addEventListener("input", () => {
    clearTimeout(resting);
    wordsOnly = true;
    // Without the last hit's part of the address, a link to that hit leads somewhere again.
    history.replaceState({ query: input.value }, "", location.hash.split("?")[0]);
    void show();
  });
  results.addEventListener("click", ({ target }) => {
    const followed = target instanceof HTMLAnchorElement && target.dataset.key;
    if (followed) history.replaceState({ query: input.value, wordsOnly: shownWordsOnly, followed }, "");
  });

  function arrive() {
    const link = [...list.querySelectorAll("a")].find(({ dataset }) => dataset.key && dataset.key === kept.followed);
    link?.focus({ preventScroll: true });
    link?.scrollIntoView({ block: "center" });
  }

  return { input, results, restored: show(), arrive };
}
