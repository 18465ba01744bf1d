// Choosing a part of a day, by dragging or by typing, to forget it or to give it to a project.

import { h, patch } from "../parts/dom.js";
import { button } from "../parts/feedback.js";
import { clock } from "../parts/format.js";
import { hourOf, placed } from "../parts/timeline.js";
import { give } from "./assignments.js";
import { forgetRange, forgetSite } from "./forget.js";

/** @import { Hours } from "../parts/timeline.js" */

/**
 * @param {string} day
 * @param {() => {hours: Hours, times: string[]}} shown The band's hours, and the day's times in order.
 * @param {() => Promise<unknown>} changed
 * @returns {{form: HTMLElement, marker: HTMLElement, drag: (event: PointerEvent) => void, holds: (time: string) => boolean}}
 */
export function range(day, shown, changed) {
  const [from, to] = [0, 1].map(() => h("input", { type: "time", input: () => (draw(), changed()) }));
  const [marker, actions] = [h("span"), h("div.row.range-actions")];
  const isSet = () => from.value !== "" && from.value <= to.value;
  const clear = () => (([from.value, to.value] = ["", ""]), draw(), from.focus(), changed());

  /**
   * A time of this day, with the offset from UTC that the owner's clock had then.
   * @param {string} time
   * @returns {string}
   */
  function instant(time) {
    const { times } = shown();
    const near = times.findLast((other) => other.slice(11, 19) <= time) ?? times[0];
    return `${day}T${time}${near.slice(-6)}`;
  }

  function draw() {
    patch(
      marker,
      isSet() && h("div.selection", placed(shown().hours, [hourOf(from.value), hourOf(to.value) + 1 / 60])),
    );
    const chosen = () => ({ since: instant(`${from.value}:00`), until: instant(`${to.value}:59.999`) });
    const stretch = () => ({ from: instant(`${from.value}:00`), to: instant(`${to.value}:00`) });
    patch(
      actions,
      isSet()
        ? [
            button("Give to a project…", async () => (await give(stretch())) && clear()),
            button("Forget this range…", async () => (await forgetRange(chosen())) && clear()),
            button("Forget a site in it…", async () => (await forgetSite(chosen())) && clear()),
            button("Clear", clear),
          ]
        : [
            h("span.soft.small", {}, "Drag over the band, or type two times."),
            button("Forget a site…", async () => (await forgetSite()) && changed(), { class: "little" }),
          ],
    );
  }

  /** @param {PointerEvent} start */
  function drag(start) {
    const band = /** @type {HTMLElement} */ (start.currentTarget);
    const at = (/** @type {PointerEvent} */ { clientX }) => {
      const [{ left, width }, [first, last]] = [band.getBoundingClientRect(), shown().hours];
      const minute = Math.min(
        1439,
        Math.round((first + Math.min(1, Math.max(0, (clientX - left) / width)) * (last - first)) * 60),
      );
      return new Date(minute * 60_000).toISOString().slice(11, 16);
    };
    band.setPointerCapture(start.pointerId);
    band.onpointermove = (now) => (([from.value, to.value] = [at(start), at(now)].sort()), draw());
    band.onlostpointercapture = () => ((band.onpointermove = null), changed());
  }

  draw();
  const form = h(
    "div.row",
    { role: "group", "aria-label": "A part of the day" },
    h("label.row", {}, "From", from),
    h("label.row", {}, "to", to),
    actions,
  );
  return { form, marker, drag, holds: (time) => !isSet() || (from.value <= clock(time) && clock(time) <= to.value) };
}
