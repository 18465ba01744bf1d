// A list of filed files, with one key for each thing that can be done to one.

import { get, post } from "../api.js";
import { foreign, h } from "./dom.js";
import { ask, button, toast } from "./feedback.js";
import { fileName, sentence, when } from "./format.js";

/** @import { Schemas } from "../api.js" */
/** @typedef {Schemas["Filing"]} Line */

/** @type {Record<string, string>} */
const STATES = { undone: "put back", missing: "moved or deleted", gone: "replaced" };

/**
 * @param {Line} line
 * @returns {Promise<boolean>}
 */
async function accept({ id, to }) {
  await post("/api/filings/accept", { id });
  toast(`Accepted ${fileName(to ?? "")}.`);
  return true;
}

/**
 * @param {Line} line
 * @returns {Promise<boolean>}
 */
async function correct({ id, to, category }) {
  const choices = (await get("/api/categories")).map(({ name, description }, index) =>
    h(
      "button",
      { value: name, autofocus: name === category },
      index < 9 && h("kbd", { "aria-hidden": "true" }, index + 1),
      h("strong", {}, name),
      " ",
      h("span.soft.small", {}, description),
    ),
  );
  const keydown = (/** @type {KeyboardEvent} */ event) => choices[Number(event.key) - 1]?.click();
  const content = [
    h("p", {}, foreign(fileName(to ?? "")), h("span.soft", {}, " moves there, and similar files will follow it.")),
    h("div.stack.tight.choices", { keydown }, choices),
  ];
  return ask("Where does it belong?", content, null, async ({ value }) => {
    await post("/api/filings/correct", { id, category: value });
    toast(`Moved to ${value}.`);
  });
}

/**
 * @param {Line} line
 * @returns {Promise<boolean>}
 */
function rename({ id, to }) {
  const input = h("input", { value: fileName(to ?? ""), required: true, spellcheck: "false" });
  const asked = ask("Rename", h("label.stack.tight", {}, "New name", input), "Rename", async () => {
    toast(`Renamed to ${fileName((await post("/api/filings/rename", { id, name: input.value })).to ?? "")}.`);
  });
  input.setSelectionRange(0, input.value.replace(/\.\w+$/, "").length);
  return asked;
}

/**
 * @param {Line} line
 * @returns {Promise<boolean>}
 */
async function undo({ id, to }) {
  const { files } = await post("/api/undo", { id });
  const stuck = files.find((file) => !file.restored);
  if (stuck) throw new Error(stuck.reason ?? "");
  const back = files.find((file) => file.from === to) ?? files[0];
  if (back) toast(`Put back as ${fileName(back.to)}${back.note ? `, as ${back.note}` : ""}.`);
  return true;
}

/** @type {[string, (line: Line) => Promise<boolean>][]} */
const ACTIONS = [
  ["Accept", accept],
  ["Correct", correct],
  ["Rename", rename],
  ["Undo", undo],
];

/**
 * @param {Line} line
 * @param {boolean} inFull Show why, without being asked.
 * @param {(id: number) => Promise<unknown>} changed
 * @param {number} place
 * @returns {HTMLElement}
 */
function row(line, inFull, changed, place) {
  const name = fileName(line.to ?? "");
  const offered = ACTIONS.filter(([, action]) => line.state === "filed" && (action !== accept || line.needs_look));
  const actions = offered.map(([label, action]) => {
    const key = label[0].toLowerCase();
    const run = async () => (await action(line)) && changed(line.id);
    return button([label, h("kbd", { "aria-hidden": "true" }, key)], run, {
      "aria-keyshortcuts": key,
      "data-key": `${key}${line.id}`,
    });
  });
  const trouble = line.reason ? [sentence(line.reason)] : [];
  const why = h("p.soft.small", {}, foreign([...trouble, ...line.grounds].join(" ")));
  const sure = line.source === "owner" ? "your choice" : `${Math.round((line.confidence ?? 0) * 100)}% sure`;
  return h(
    "li.file",
    { tabindex: place === 0 ? 0 : -1, "data-key": line.id },
    h(
      "div.stack",
      {},
      h(
        "div.row",
        {},
        h("h3", {}, foreign(name)),
        h("span.tag", {}, line.outcome === "duplicate" ? "duplicate" : line.category),
        line.state in STATES && h("span.tag", {}, STATES[line.state]),
      ),
      h(
        "p.soft.small",
        {},
        fileName(line.from) === name ? "kept its name" : ["was ", foreign(fileName(line.from))],
        ` · ${when(line.at)} · ${sure}`,
      ),
      line.summary && h("p", {}, foreign(line.summary)),
      inFull
        ? why
        : h(
            "details.small",
            {},
            h("summary", { "data-key": `why${line.id}` }, "Why, and where"),
            why,
            h("p.soft.small", {}, foreign(line.to ?? "")),
          ),
    ),
    h("div.row", { role: "group", "aria-label": name }, actions),
  );
}

/**
 * The keys work only while the focus is in the list, so that none is pressed by accident.
 * @param {KeyboardEvent} event
 */
function keydown(event) {
  const current = /** @type {Element} */ (event.target).closest(".file");
  if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const steps = {
    arrowdown: current.nextElementSibling,
    j: current.nextElementSibling,
    arrowup: current.previousElementSibling,
    k: current.previousElementSibling,
  };
  const next = Object.entries(steps).find(([name]) => name === key)?.[1];
  // A held key must not undo one file after another.
  const action = !event.repeat && current.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (next instanceof HTMLElement) next.focus();
  else if (action instanceof HTMLElement) action.click();
  else return;
  event.preventDefault();
}

/**
 * @param {Line[]} lines
 * @param {boolean} inFull
 * @param {(id: number) => Promise<unknown>} changed
 * @returns {HTMLElement}
 */
export const filings = (lines, inFull, changed) =>
  h(
    "ul.card.files",
    { keydown },
    lines.map((line, place) => row(line, inFull, changed, place)),
  );
