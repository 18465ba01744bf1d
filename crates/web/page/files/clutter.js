// What takes room and could go. Only what the owner ticks goes to the trash.

import { get, post } from "../api.js";
import { empty, foreign, h, latest, patch } from "../parts/dom.js";
import { button, toast } from "../parts/feedback.js";
import { bytes, count, fileName, sentence } from "../parts/format.js";
import { tellUndone } from "./actions.js";

/** @import { Schemas } from "../api.js" */
/** @import { View } from "../main.js" */

const TITLES = {
  duplicate: "Duplicates",
  superseded: "Older installers",
  unpacked: "Archives that are unpacked",
  partial: "Unfinished downloads",
  junk: "Junk",
};
/** Of each sort, the largest so many are shown, which also keeps a request within its limit. */
const SHOWN = 40;

/** @type {(some: Schemas["Clutter"][]) => string} */
const room = (some) => `${count(some.length, "file")}, ${bytes(some.reduce((sum, it) => sum + it.bytes, 0))}`;

/** @returns {View} */
export function clutterTab() {
  /** @type {Schemas["Clutter"][]} */
  let all = [];
  /** @type {Set<string>} */
  const ticked = new Set();
  const [top, groups] = [h("div.row.apart.bulk.flush", { tabindex: -1 }), h("div.stack.wide")];
  const picked = () => all.filter(({ path }) => ticked.has(path));

  async function trash() {
    const { run, files } = await post("/api/clutter/trash", { paths: picked().map(({ path }) => path) });
    const [gone, kept] = [files.filter((file) => file.trashed), files.find((file) => !file.trashed)];
    const trouble = kept ? ` ${fileName(kept.path)} stays: ${kept.reason}.` : "";
    const back = async () => (tellUndone((await post("/api/undo", { run })).files), refresh());
    toast(`Put ${count(gone.length, "file")} in the trash.${trouble}`, 15, gone.length ? back : undefined);
    ticked.clear();
    await refresh();
    top.focus({ preventScroll: true });
  }

  /**
   * @param {Schemas["Clutter"][]} some
   * @param {string} label
   * @returns {HTMLElement}
   */
  function box(some, label) {
    const checked = some.every(({ path }) => ticked.has(path));
    const change = () => (some.forEach(({ path }) => (checked ? ticked.delete(path) : ticked.add(path))), show());
    return h("input.tick", { type: "checkbox", checked, change, "aria-label": label, "data-key": label });
  }

  /** @param {[string, string]} sort */
  function group([reason, title]) {
    const some = all.filter((it) => it.reason === reason);
    const row = (/** @type {Schemas["Clutter"]} */ it) =>
      h(
        "li.paper.plain",
        {},
        box([it], `Select ${it.path}`),
        h(
          "div",
          {},
          h("h3", {}, foreign(fileName(it.path))),
          h("p.soft.small", {}, foreign(sentence(it.why))),
          h("p.soft.small", {}, foreign(it.path)),
        ),
        h("span.figure", {}, bytes(it.bytes)),
      );
    const shown = some.slice(0, SHOWN);
    const more = some.length > SHOWN ? `. These are the largest ${SHOWN}` : "";
    const heading = h(
      "div.row.sort",
      {},
      box(shown, `Select all: ${title}`),
      h("h2", {}, title),
      h("span.soft", {}, room(some) + more),
    );
    return some.length > 0 && h("section.stack.tight", {}, heading, h("ul.card.papers", {}, shown.map(row)));
  }

  function show() {
    const go =
      picked().length > 0 &&
      button(`Put in the trash: ${room(picked())}`, trash, { class: "primary", "data-key": "trash" });
    patch(
      top,
      all.length > 0 && h("p.soft", {}, `${room(all)}. Nothing goes unless you pick it, and the trash gives it back.`),
      go,
    );
    const none = () =>
      empty(
        "There is no clutter",
        "Duplicates, old installers, unpacked archives, unfinished downloads and junk would show here.",
      );
    patch(groups, all.length ? Object.entries(TITLES).map(group) : none());
  }

  /** @type {() => Promise<void>} */
  const refresh = latest(
    () => get("/api/clutter"),
    (clutter) => ((all = clutter), show()),
  );
  return { element: h("div.stack", {}, top, groups), refresh };
}
