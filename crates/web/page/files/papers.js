// The tabs that list papers: all of them, those that want a look, and the bills that are due.

import { fetchFile, get } from "../api.js";
import { empty, h, latest, patch, prose } from "../parts/dom.js";
import { button, complain } from "../parts/feedback.js";
import { count, money, number, today } from "../parts/format.js";
import { decimal_comma, save } from "../parts/save.js";
import { filters } from "./filters.js";
import { paperList } from "./list.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */

const [PAGE, LONGEST_PAGE] = [50, 500];

/** @type {Record<string, () => HTMLElement>} */
const NOTHING = {
  "": () =>
    empty(
      "No files yet",
      prose("They are filed while you are away. Under Settings, nisse can also read your own folders."),
    ),
  look: () => empty("Nothing wants a look", "Bills, and files that nisse is unsure of, wait for you here."),
  due: () => empty("No bill is due", "Old bills, and those that go by direct debit, are left out."),
};

/**
 * @param {Schemas["Papers"]} answer
 * @param {boolean} withSums Of bills, payslips and statements together, a sum says nothing.
 * @returns {(Node | string)[]}
 */
function summary({ count: files, totals, undated, unread }, withSums) {
  const sums = totals.flatMap(({ total, currency, issued_by_you }) => [
    " · ",
    h("strong.figure", {}, money(total, currency)),
    `${currency ? "" : " in no known currency"}${issued_by_you ? " issued by you" : ""}`,
  ]);
  const left = undated ? ` · ${number(undated)} left out for want of a date` : "";
  return [count(files, "file"), ...(withSums ? sums : []), left, unread ? ` · ${number(unread)} still to be read` : ""];
}

/**
 * @param {string} tab
 * @param {(facets: Schemas["Facets"]) => void} onFacets
 * @returns {View}
 */
export function papersTab(tab, onFacets) {
  let [offset, limit, known] = [0, PAGE, 0];
  const filter = filters(() => (([offset, limit, known] = [0, PAGE, 0]), fetchPapers().catch(complain)));
  const query = () => ({ ...filter.read(), look: tab === "look", due: tab === "due" });
  const [figures, nothing, paging] = [h("p.soft", { role: "status" }), h("div", { tabindex: -1 }), h("div.row")];

  /** @param {number} to */
  async function turn(to) {
    [offset, limit] = [Math.max(0, to), PAGE];
    await fetchPapers();
    list.first()?.focus();
  }

  /** @type {() => Promise<void>} */
  const fetchPapers = latest(
    () => get("/api/papers", { ...query(), offset, limit }),
    (answer) => {
      const arrived = known ? answer.count - known : 0;
      known = answer.count;
      // New arrivals must not push the chosen file off the page.
      if (arrived > 0 && answer.papers.length === limit && limit < LONGEST_PAGE) {
        limit = Math.min(limit + arrived, LONGEST_PAGE);
        return void fetchPapers().catch(complain);
      }
      if (answer.papers.length === 0 && offset > 0) return void turn(offset - PAGE).catch(complain);
      const [hadFocus, end] = [list.element.contains(document.activeElement), offset + answer.papers.length];
      list.show(answer.papers, query().search);
      patch(figures, summary(answer, filter.isSet() || tab === "due"));
      patch(
        nothing,
        end === 0 && (filter.isSet() ? empty("No file matches", "Try fewer words, or fewer filters.") : NOTHING[tab]()),
      );
      [nothing.hidden, exports.hidden] = [end > 0, end === 0];
      if (end === 0 && hadFocus) nothing.focus();
      patch(
        paging,
        offset > 0 && button("Previous", () => turn(offset - PAGE), { "data-key": `previous${offset}` }),
        end < answer.count && button("Next", () => turn(end), { "data-key": `next${end}` }),
        (offset > 0 || end < answer.count) && h("span.soft.small", {}, `${number(offset + 1)} to ${number(end)}`),
      );
    },
  );
  const fetchFacets = latest(
    () => get("/api/papers/facets"),
    (facets) => (filter.offer(facets), onFacets(facets)),
  );
  const refresh = () => fetchPapers().then(fetchFacets);
  // The next key must act as soon as the list has changed, and not wait for the filters.
  const list = paperList(tab, () => fetchPapers().then(() => void fetchFacets().catch(complain)));
  const searchBox = filter.element.querySelector("input");
  searchBox?.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    list.first()?.focus();
  });

  const table = async () =>
    save(`papers ${today()}.csv`, await fetchFile("/api/papers/table", { ...query(), decimal_comma }));
  const calendar = async () => save(`papers ${today()}.ics`, await fetchFile("/api/papers/calendar", query()));
  const exports = h(
    "div.row",
    {},
    button("Save as CSV", table, { class: "little" }),
    button("Save as calendar", calendar, { class: "little" }),
  );

  return {
    element: h(
      "div.stack",
      {},
      filter.element,
      h("div.row.apart", {}, figures, exports),
      h("h2.unseen", {}, "The files"),
      list.element,
      nothing,
      paging,
    ),
    refresh,
    first: () => (tab ? list.first() : searchBox),
  };
}
