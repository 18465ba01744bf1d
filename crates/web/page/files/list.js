// A list of files. One is chosen, is shown so, and is what the keys act on. Any number may be ticked.

import { foreign, h, patch } from "../parts/dom.js";
import { button, complain } from "../parts/feedback.js";
import { fileName, longDay, money, number, shifted, today } from "../parts/format.js";
import { ACCEPT, ACTIONS, PAID } from "./actions.js";
import { pane } from "./pane.js";
import { mayHavePicture, showThumbnails, version } from "./pictures.js";

/** @import { Action, Paper } from "./actions.js" */

/** @type {Record<string, number>} */
const STEPS = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
/** A bill that was due longer ago is taken to be settled, as it is under Due. */
const OLDEST_BILL_DAYS = 30;

/**
 * @param {string} due
 * @returns {HTMLElement | false}
 */
function dueLine(due) {
  if (due >= today()) return h("p.small.warning", {}, `Due ${longDay(due)}`);
  return due >= shifted(today(), -OLDEST_BILL_DAYS) && h("p.small.bad", {}, `Overdue since ${longDay(due)}`);
}

/**
 * @param {Paper} paper
 * @param {HTMLElement | false} quick The button for what is most often done to it here.
 * @returns {HTMLElement}
 */
function row(paper, quick) {
  const { id, path, kind, party, date, due, total, currency, paid, copy, category } = paper;
  const name = fileName(path);
  const about = [kind ?? category, party, date && longDay(date)].filter(Boolean).join(" · ");
  const owed = paid === false && !copy && due && dueLine(due);
  return h(
    "li.paper",
    { tabindex: -1, "data-key": id },
    h("input.tick", { type: "checkbox", "aria-label": `Select ${name}`, "data-key": `tick${id}` }),
    h(
      "div.thumbnail",
      { "aria-hidden": "true" },
      /\.(\w{1,4})$/.exec(name)?.[1],
      mayHavePicture(paper) && h("img", { alt: "", hidden: true, "data-file": version(paper) }),
    ),
    h("div", {}, h("h3", {}, foreign(name)), h("p.soft.small", {}, foreign(about)), owed),
    h("div.end", {}, copy ? h("span.tag", {}, "copy") : total && h("span.figure", {}, money(total, currency)), quick),
  );
}

/**
 * @param {string} tab
 * @param {() => Promise<unknown>} refresh
 * @returns {{element: HTMLElement, show: (papers: Paper[], search: string) => void, first: () => HTMLElement | null}}
 */
export function paperList(tab, refresh) {
  /** @type {Paper[]} */
  let papers = [];
  /** @type {Set<number>} */
  const ticked = new Set();
  let [chosen, search] = [0, ""];
  const all = h("input.tick", { type: "checkbox", change: tickAll });
  const [rows, tally, offers] = [h("ul.card.papers"), h("span"), h("div.row.actions")];
  const bulk = h("div.row.apart.bulk", {}, h("label.row.small.soft", {}, all, tally), offers);
  const withId = (/** @type {number} */ wanted) => papers.filter(({ id }) => id === wanted);
  const preview = pane((action) => act(action, withId(chosen)), closePane);
  const column = h("div.stack.tight", {}, bulk, rows);
  const element = h("div.browser", {}, column, preview.element);
  const chosenRow = () => /** @type {HTMLElement | null} */ (rows.querySelector(`[data-key="${chosen}"]`));

  /** In a narrow window the pane covers the list, and takes the focus. In a wide one nothing changes. */
  function openPane() {
    element.classList.add("previewing");
    preview.focus();
  }

  function closePane() {
    element.classList.remove("previewing");
    chosenRow()?.focus();
  }

  /**
   * @param {Action} action
   * @param {Paper[]} some
   */
  async function act(action, some) {
    // A second key must not act on a row that the first is about to take away.
    if (rows.ariaBusy) return;
    rows.ariaBusy = "true";
    try {
      if ((await action.run(some)) !== false && some.length > 1) ticked.clear();
    } finally {
      await refresh().finally(() => (rows.ariaBusy = null));
      if (document.activeElement === document.body) chosenRow()?.focus();
    }
  }

  /** Shows which rows are chosen and ticked, which is no part of what they are made from. */
  function mark() {
    for (const item of rows.querySelectorAll("li")) {
      const [id, box] = [Number(item.dataset.key), item.querySelector("input")];
      [item.ariaCurrent, item.tabIndex] = id === chosen ? ["true", 0] : [null, -1];
      if (box) box.checked = ticked.has(id);
    }
    const selected = () => papers.filter(({ id }) => ticked.has(id));
    all.checked = ticked.size === papers.length;
    all.indeterminate = ticked.size > 0 && !all.checked;
    patch(tally, ticked.size ? `${number(ticked.size)} selected` : "Select all");
    const offered = ACTIONS.filter(({ many, applies }) => many && selected().some(applies)).map((action) =>
      button(action.label, () => act(action, selected().filter(action.applies)), {
        class: "little",
        "data-key": `all-${action.key}`,
      }),
    );
    patch(offers, offered);
    preview.show(withId(chosen)[0], search);
  }

  function tickAll() {
    ticked.clear();
    if (all.checked) papers.forEach(({ id }) => ticked.add(id));
    mark();
  }

  /** @param {number} id */
  const tick = (id) => (ticked.delete(id) || ticked.add(id), mark());
  /** @param {Event} event */
  const idAt = (event) => Number(/** @type {Element} */ (event.target).closest("li")?.dataset.key ?? chosen);

  rows.addEventListener("focusin", (event) => ((chosen = idAt(event)), mark()));
  rows.addEventListener("change", (event) => tick(idAt(event)));
  rows.addEventListener("click", (event) => {
    if (!(/** @type {Element} */ (event.target).closest("button, input"))) openPane();
  });
  element.addEventListener("keydown", (event) => {
    const [key, at] = [event.key.toLowerCase(), papers.findIndex(({ id }) => id === chosen)];
    if (at < 0 || event.ctrlKey || event.metaKey || event.altKey || bulk.contains(document.activeElement)) return;
    // The arrows scroll a text that has the focus.
    if (key.startsWith("arrow") && document.activeElement?.matches(".words")) return;
    const action = ACTIONS.find((action) => action.key === key && action.applies(papers[at]));
    if (Object.hasOwn(STEPS, key)) {
      chosen = (papers[at + STEPS[key]] ?? papers[at]).id;
      chosenRow()?.focus();
      mark();
    } else if (key === "x") tick(chosen);
    else if (key === "escape") closePane();
    else if (key === "enter" && event.target === chosenRow()) openPane();
    // A held key must not undo one file after another.
    else if (action && !event.repeat) act(action, [papers[at]]).catch(complain);
    else return;
    event.preventDefault();
  });

  return {
    element,
    first: chosenRow,
    show(now, words) {
      const isHere = (/** @type {number} */ id) => now.some((paper) => paper.id === id);
      const [at, hadFocus] = [papers.findIndex(({ id }) => id === chosen), element.contains(document.activeElement)];
      if (!isHere(chosen)) {
        // The choice goes on to the file that followed; or after a new search, to the first.
        const followers = words === search && at >= 0 ? [...papers.slice(at), ...papers.slice(0, at).reverse()] : [];
        chosen = (followers.find(({ id }) => isHere(id)) ?? now[0])?.id ?? 0;
        element.classList.remove("previewing");
      }
      [papers, search, element.hidden] = [now, words, now.length === 0];
      ticked.forEach((id) => isHere(id) || ticked.delete(id));
      const usual = { look: ACCEPT, due: PAID }[tab];
      const quick = (/** @type {Paper} */ paper) =>
        usual?.applies(paper) === true &&
        button(usual.label, () => act(usual, withId(paper.id)), {
          class: "little",
          "aria-label": `${usual.label}: ${fileName(paper.path)}`,
          "data-key": `quick${paper.id}`,
        });
      patch(
        rows,
        papers.map((paper) => row(paper, quick(paper))),
      );
      mark();
      showThumbnails(rows);
      const hasFocus = element.contains(document.activeElement) && document.activeElement?.checkVisibility();
      if (hadFocus && !hasFocus) chosenRow()?.focus({ preventScroll: true });
    },
  };
}
