// What can be done to one file, or to several.

import { get, post } from "../api.js";
import { foreign, h } from "../parts/dom.js";
import { ask, toast } from "../parts/feedback.js";
import { count, fileName } from "../parts/format.js";
import { correctFacts } from "./facts.js";

/** @import { Schemas } from "../api.js" */
/** @typedef {Schemas["Paper"]} Paper */
/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} key
 * @property {(paper: Paper) => boolean} applies
 * @property {(papers: Paper[]) => Promise<unknown>} run It gives false if the owner has thought better of it.
 * @property {boolean} [many] It can be done to several at once.
 */

/**
 * @param {Paper[]} papers
 * @returns {string}
 */
const called = (papers) => (papers.length === 1 ? fileName(papers[0].path) : count(papers.length, "file"));

/**
 * @param {Paper[]} papers
 * @param {(id: number) => Promise<unknown>} change
 * @returns {Promise<void>}
 */
async function each(papers, change) {
  for (const { id } of papers) await change(id);
}

/** @param {Paper[]} papers */
async function accept(papers) {
  await each(papers, (id) => post("/api/filings/accept", { id }));
  toast(`Accepted ${called(papers)}.`, 10, () => each(papers, (id) => post("/api/filings/unaccept", { id })));
}

/**
 * @param {Paper[]} papers
 * @param {boolean} paid
 */
async function pay(papers, paid) {
  const mark = (/** @type {boolean} */ paid) => each(papers, (id) => post("/api/papers/paid", { id, paid }));
  await mark(paid);
  toast(`Marked ${called(papers)} as ${paid ? "paid" : "not paid"}.`, 10, () => mark(!paid));
}

/**
 * @param {Paper[]} papers
 * @returns {Promise<boolean>}
 */
async function correct(papers) {
  const choices = (await get("/api/categories")).map(({ name, description }, index) =>
    h(
      "button",
      { value: name, autofocus: name === papers[0].category },
      index < 9 && h("kbd", { "aria-hidden": "true" }, index + 1),
      h("strong", {}, name),
      " ",
      h("span.soft.small", {}, description),
    ),
  );
  const keydown = (/** @type {KeyboardEvent} */ event) => choices[Number(event.key) - 1]?.click();
  const content = [
    h("p", {}, foreign(called(papers)), h("span.soft", {}, " will move there, and similar files will follow.")),
    h("div.stack.tight.choices", { keydown }, choices),
  ];
  return ask(
    papers.length > 1 ? "Where do they belong?" : "Where does it belong?",
    content,
    null,
    async ({ value }) => {
      await each(papers, (id) => post("/api/filings/correct", { id, category: value }));
      toast(`Moved to ${value}.`);
    },
  );
}

/**
 * @param {Paper[]} papers
 * @returns {Promise<boolean>}
 */
function rename([{ id, path }]) {
  const input = h("input", { value: fileName(path), required: true, spellcheck: "false" });
  const asked = ask("Rename", h("label.stack.tight", {}, "New name", input), "Rename", async () => {
    toast(`Renamed to ${fileName((await post("/api/filings/rename", { id, name: input.value })).to ?? "")}.`);
  });
  input.setSelectionRange(0, input.value.replace(/\.\w+$/, "").length);
  return asked;
}

/**
 * Says what an undo did, or fails with why it could not.
 * @param {Schemas["Restoration"][]} files
 */
export function tellUndone(files) {
  const stuck = files.find((file) => !file.restored);
  if (stuck) throw new Error(stuck.reason ?? "");
  if (files.length !== 1) return toast(`Put ${count(files.length, "file")} back.`);
  toast(`Put back as ${fileName(files[0].to)}${files[0].note ? `, as ${files[0].note}` : ""}.`);
}

/** @param {Paper[]} papers */
async function undo(papers) {
  /** @type {Schemas["Restoration"][]} */
  const files = [];
  for (const { id, path } of papers) {
    // It may have gone back with another of its set.
    if (!files.some(({ from }) => from === path)) files.push(...(await post("/api/undo", { id })).files);
  }
  tellUndone(files);
}

/**
 * @param {boolean} in_folder
 * @returns {Action["run"]}
 */
const opener =
  (in_folder) =>
  ([{ id }]) =>
    post("/api/papers/open", { id, in_folder });

/** @type {(paper: Paper) => boolean} */
const isFiled = ({ state }) => state === "filed";

/** @type {Action} */
export const ACCEPT = { label: "Accept", key: "a", applies: (it) => it.needs_look, run: accept, many: true };
/** @type {Action} */
export const PAID = {
  label: "Mark paid",
  key: "p",
  applies: (it) => it.paid === false,
  run: (all) => pay(all, true),
  many: true,
};

/** @type {Action[]} */
export const ACTIONS = [
  { label: "Open", key: "o", applies: () => true, run: opener(false) },
  { label: "Show in folder", key: "s", applies: () => true, run: opener(true) },
  ACCEPT,
  PAID,
  { label: "Mark unpaid", key: "n", applies: (it) => it.paid === true, run: (all) => pay(all, false) },
  { label: "Correct", key: "c", applies: isFiled, run: correct, many: true },
  { label: "Edit facts", key: "e", applies: () => true, run: ([paper]) => correctFacts(paper) },
  { label: "Rename", key: "r", applies: isFiled, run: rename },
  { label: "Undo", key: "u", applies: isFiled, run: undo, many: true },
  {
    label: "Mark for a look",
    key: "m",
    applies: (it) => isFiled(it) && !it.needs_look,
    run: ([{ id }]) => post("/api/filings/unaccept", { id }),
  },
];
