// Forgetting a part of a day, or a site, after saying what would go.

import { post } from "../api.js";
import { h } from "../parts/dom.js";
import { ask, toast } from "../parts/feedback.js";
import { clock, count, number, when } from "../parts/format.js";

/** @import { Schemas } from "../api.js" */
/** @typedef {{since: string, until: string}} Range */

const times = (/** @type {Range} */ { since, until }) => `${clock(since)} to ${clock(until)}`;

/**
 * @param {Schemas["Forgotten"]} gone
 * @returns {string}
 */
const amounts = ({ moments, texts, spans, digests, messages }) =>
  `${count(moments, "moment")}, ${count(texts, "visit")}, ${count(spans, "timeline span")}, ${count(digests, "digest")} and ${count(messages, "chat message")}`;

/**
 * @param {Schemas["Forgotten"]} gone
 * @returns {string}
 */
const captured = ({ segments, passages }) =>
  `${count(segments, "segment")} of capture whole, with ${count(passages, "transcribed passage")}`;

/**
 * @param {string} name
 * @param {Partial<Range> & {site?: string}} what
 * @returns {Promise<boolean>}
 */
async function forget(name, what) {
  const going = await post("/api/forget", { ...what, dry_run: true });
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
      h("p", {}, `It also removes ${captured(going)}. Video and sound cannot be cut, so all else in them goes too.`),
    going.projects > 0 &&
      h("p", {}, `Of your projects, and the stretches that you gave to them, it removes ${number(going.projects)}.`),
    ...going.set_aside_kept.map((folder) =>
      h("p.notice", {}, `The damaged database in ${folder} cannot be searched, and stays until you delete it.`),
    ),
    ...sent,
  ];
  return ask(`Forget ${name}?`, content, "Forget", async () => {
    const gone = await post("/api/forget", what);
    if (gone.unfinished) throw new Error(`traces may remain, as ${gone.unfinished}`);
    toast(`Forgot ${amounts(gone)}${gone.segments ? `; and ${captured(gone)}` : ""}.`);
  });
}

/**
 * @param {Range} range
 * @returns {Promise<boolean>}
 */
export const forgetRange = (range) => forget(times(range), range);

/**
 * @param {Range} [range] With none, on every day.
 * @returns {Promise<boolean>}
 */
export async function forgetSite(range) {
  const input = h("input", { required: true, pattern: ".*\\S.*", placeholder: "bank.example", spellcheck: "false" });
  const within = range ? `from ${times(range)}` : "on every day";
  const content = [
    h("label.stack.tight", {}, "Site", input),
    h("p.soft.small", {}, `Its pages and its subdomains’ go, ${within}. You are told how much before anything does.`),
  ];
  const wanted = () => ({ ...range, site: input.value.trim() });
  // A dry run, so that what is no site is refused where it can be mended.
  const isNamed = await ask("Forget a site", content, "Next", () =>
    post("/api/forget", { ...wanted(), dry_run: true }),
  );
  return isNamed && forget(`${wanted().site} ${within}`, wanted());
}
