// Choosing a part of a day, by dragging or by typing, and forgetting it.

import { post } from "../api.js";
import { h, patch } from "./dom.js";
import { ask, button, toast } from "./feedback.js";
import { clock, count, when } from "./format.js";
import { hourOf, placed } from "./timeline.js";

/** @import { Schemas } from "../api.js" */
/** @import { Hours } from "./timeline.js" */

/**
 * @param {Schemas["Forgotten"]} gone
 * @returns {string}
 */
const amounts = ({ moments, spans, digests, messages }) =>
  `${count(moments, "moment")}, ${count(spans, "timeline span")}, ${count(digests, "digest")} and ${count(messages, "chat message")}`;

/**
 * @param {Schemas["Forgotten"]} gone
 * @returns {string}
 */
const captured = ({ segments, passages }) =>
  `${count(segments, "segment")} of capture whole, with ${count(passages, "transcribed passage")}`;

/**
 * @param {{since: string, until: string}} range
 * @returns {Promise<boolean>}
 */
async function forget(range) {
  const going = await post("/api/forget", { ...range, dry_run: true });
  const sent = going.uploaded.map(({ what, receiver, times, last }) =>
    h(
      "p.notice",
      {},
      `Already sent to ${receiver}, and beyond recall: ${count(times, what === "segment" ? "segment upload" : `${what} request`)}, the last on ${when(last)}.`,
    ),
  );
  const content = [
    h(
      "p",
      { tabindex: -1, autofocus: true },
      `This removes ${amounts(going)} from everything that nisse holds. It cannot be undone.`,
    ),
    going.segments > 0 &&
      h(
        "p",
        {},
        `It also removes ${captured(going)}. Video and sound cannot be cut, so what lies outside this range goes too.`,
      ),
    ...going.set_aside_kept.map((folder) =>
      h("p.notice", {}, `The damaged database in ${folder} cannot be searched, and stays until you delete it.`),
    ),
    ...sent,
  ];
  return ask(`Forget ${clock(range.since)} to ${clock(range.until)}?`, content, "Forget", async () => {
    const gone = await post("/api/forget", range);
    if (gone.unfinished) throw new Error(`traces may remain, as ${gone.unfinished}`);
    toast(`Forgot ${amounts(gone)}${gone.segments ? `; and ${captured(gone)}` : ""}.`);
  });
}

/**
 * @param {string} day
 * @param {() => {hours: Hours, times: string[]}} shown The band's hours, and the day's times in order.
 * @param {() => Promise<unknown>} changed
 * @returns {{form: HTMLElement, marker: HTMLElement, drag: (event: PointerEvent) => void, holds: (time: string) => boolean}}
 */
export function range(day, shown, changed) {
  const [from, to] = [0, 1].map(() => h("input", { type: "time", input: () => (draw(), changed()) }));
  const [marker, actions] = [h("span"), h("div.row")];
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
    const go = async () =>
      (await forget({ since: instant(`${from.value}:00`), until: instant(`${to.value}:59.999`) })) && clear();
    patch(
      actions,
      isSet()
        ? [button("Forget this range…", go), button("Clear", clear)]
        : h("span.soft.small", {}, "Drag over the band, or type two times."),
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
