// The chosen file: what it looks like, its facts, and what can be done to it.

import { get } from "../api.js";
import { foreign, h, patch } from "../parts/dom.js";
import { button } from "../parts/feedback.js";
import { fileName, sentence, when } from "../parts/format.js";
import { ACTIONS } from "./actions.js";
import { facts } from "./facts.js";
import { mayHavePicture, picture, version } from "./pictures.js";

/** @import { Action, Paper } from "./actions.js" */

const SIDE = 1100;
/** An arrow key that is held passes files faster than they can be drawn. */
const SETTLING_MS = 80;

/**
 * @param {Paper} paper
 * @returns {HTMLElement[]}
 */
function story({ state, from, path, at, source, confidence, reason, grounds, copy }) {
  const sure = source === "owner" ? "your choice" : `${Math.round(confidence * 100)}% sure`;
  const was = fileName(from) === fileName(path) ? "" : `, and was ${fileName(from)}`;
  const lines = [
    copy && "It is a second copy of another paper, and is not counted twice.",
    reason && sentence(reason),
    state === "found" ? "It is in one of your own folders." : `It was filed on ${when(at)} (${sure})${was}.`,
    grounds.join(" "),
    path,
  ];
  return lines.flatMap((line) => (line ? h("p.soft.small", {}, foreign(line)) : []));
}

/**
 * @param {(action: Action) => Promise<unknown>} act Acts on the chosen file as it is then, which a button outlives.
 * @param {() => unknown} close
 * @returns {{element: HTMLElement, focus: () => void, show: (paper: Paper | undefined, search: string) => void}}
 */
export function pane(act, close) {
  const [heading, buttons, sheet] = [h("h2"), h("div.row.actions"), h("div.stack.tight")];
  const [known, why] = [h("div"), h("div.stack.tight")];
  const closer = button("Close", close, { class: "close" });
  const top = h("div.row.apart.top", {}, heading, closer);
  const element = h(
    "aside.card.stack.pane",
    { "aria-label": "The chosen file" },
    top,
    buttons,
    h("div.beside", {}, sheet, known),
    why,
  );
  let [drawn, waiting] = ["", 0];

  /**
   * @param {Paper} paper
   * @param {string} search
   * @param {number} [wanted] The page; unless given, the one that has the words.
   */
  async function draw(paper, search, wanted) {
    const [mine, file] = [drawn, version(paper)];
    const text = await get("/api/papers/text", { id: paper.id, search }).catch(() => undefined);
    const page = wanted ?? text?.page ?? 1;
    const url = mayHavePicture(paper) && (await picture(file, SIDE, page));
    if (drawn !== mine) return;
    const found = text?.found && h("p.small", {}, h("mark", {}, foreign(text.found)));
    if (!url) {
      const opening =
        text?.opening &&
        h("div.sheet.words", { tabindex: 0, role: "region", "aria-label": "Its text" }, foreign(text.opening));
      return patch(sheet, found, opening || h("p.sheet.blank.soft", {}, "No preview"));
    }
    /** @type {(label: string, to: number, isThere: unknown) => HTMLElement} */
    const turn = (label, to, isThere) =>
      button(label, () => draw(paper, search, to), {
        class: "little",
        "aria-disabled": !isThere && "true",
        "data-key": label,
        "data-repeats": true,
      });
    const image = () => h("img.sheet", { src: url, alt: `Page ${page} of ${fileName(paper.path)}` });
    // While a page is turned the buttons stay, and with them the focus.
    if (!wanted) patch(sheet, found, image());
    // The daemon does not know how many pages there are without looking.
    const hasNext = /\.pdf$/i.test(paper.path) && (await picture(file, 16, page + 1));
    if (drawn !== mine || !(hasNext || page > 1)) return;
    const pages = [
      turn("Previous page", page - 1, page > 1),
      h("span.soft.small", {}, `Page ${page}`),
      turn("Next page", page + 1, hasNext),
    ];
    patch(sheet, found, image(), h("div.row.apart.pages", {}, pages));
  }

  return {
    element,
    focus: () => closer.focus(),
    show(paper, search) {
      element.hidden = !paper;
      if (!paper) return;
      patch(heading, foreign(fileName(paper.path)));
      const offered = ACTIONS.filter(({ applies }) => applies(paper)).map((action) =>
        button([action.label, h("kbd", { "aria-hidden": "true" }, action.key)], () => act(action), {
          class: action.key === "o" && "primary",
          "aria-keyshortcuts": action.key,
          "data-key": `${action.key}${paper.id}`,
        }),
      );
      patch(buttons, offered);
      patch(known, facts(paper));
      patch(why, story(paper));
      const wanted = `${version(paper)} ${search}`;
      if (wanted === drawn) return;
      if (!drawn.startsWith(`${version(paper)} `)) {
        patch(sheet, h("div.sheet.blank"));
        element.scrollTop = 0;
      }
      drawn = wanted;
      clearTimeout(waiting);
      waiting = setTimeout(() => draw(paper, search), SETTLING_MS);
    },
  };
}
