// The timeline as a list, where a block can be given to a project and a gap filled.

import { foreign, h, patch } from "../parts/dom.js";
import { button } from "../parts/feedback.js";
import { clock } from "../parts/format.js";
import { keyed } from "../parts/keyed.js";
import { isGap, named } from "../parts/timeline.js";
import { addTime, give } from "./assignments.js";

/** @import { Block } from "../parts/timeline.js" */
/** @import { Row } from "../parts/keyed.js" */

/**
 * @param {string} day
 * @param {() => Promise<unknown>} changed
 * @returns {{
 *   element: HTMLElement,
 *   summary: HTMLElement,
 *   show: (blocks: Block[]) => void,
 *   reveal: (time: string) => HTMLElement | undefined,
 * }}
 */
export function blockList(day, changed) {
  /** @type {Block[]} */
  let blocks = [];

  /** @type {(block: Block) => Row<Block>} */
  function row(block) {
    const change = async () => {
      if (await (isGap(block) ? addTime(day, block) : give(block))) await changed();
      if (!action.isConnected) summary.focus({ preventScroll: true });
    };
    const label = isGap(block) ? "Add time" : "Give to";
    const action = button(`${label}…`, change, {
      class: "little",
      "aria-label": `${label}… (from ${clock(block.from)})`,
    });
    const text = h("span");
    return {
      element: h("li.row.apart.item", {}, text, action),
      show(now) {
        block = now;
        patch(
          text,
          h("span.soft.figure", {}, `${clock(block.from)}–${clock(block.to)} `),
          h("span", { class: isGap(block) && "soft" }, foreign(named(block))),
          block.project && [" ", h("span.tag", {}, foreign(block.project))],
        );
      },
    };
  }

  const [summary, list] = [h("summary.small", {}, "The timeline as a list"), h("ol.stack.tight.small.blocks")];
  const showRows = keyed(list, (/** @type {Block} */ { from, doing }) => `${from} ${doing}`, row);
  const draw = () => showRows(element.open ? blocks : []);
  /** @type {HTMLDetailsElement} */
  const element = h("details", { toggle: draw }, summary, list);
  return {
    element,
    summary,
    show: (now) => void ((blocks = now), draw()),
    reveal(time) {
      const at = Date.parse(time);
      const index = blocks.findLastIndex(
        (block) => !isGap(block) && Date.parse(block.from) <= at && at <= Date.parse(block.to),
      );
      element.open = index >= 0;
      return draw()[index]?.element;
    },
  };
}
