// Giving a stretch to a project, adding time that was spent away from the desk, and taking either back.

import { get, post } from "../api.js";
import { foreign, h } from "../parts/dom.js";
import { ask, button, toast } from "../parts/feedback.js";
import { clock } from "../parts/format.js";
import { NO_PROJECT } from "../parts/timeline.js";

/** @import { Schemas } from "../api.js" */
/** @typedef {{from: string, to: string, project?: string | null}} Stretch */

/**
 * @param {string | null} [chosen]
 * @returns {Promise<{element: HTMLElement, read: () => string | null}>}
 */
async function projectChoice(chosen) {
  const projects = await get("/api/projects");
  const select = h(
    "select",
    {},
    projects.map(({ name }) => h("option", { value: name, selected: name === chosen }, name)),
    new Option(NO_PROJECT, ""),
  );
  const hint = projects.length === 0 && h("span.soft.small", {}, "There are none yet. Add one under Projects.");
  return { element: h("label.stack.tight", {}, "Project", select, hint), read: () => select.value || null };
}

/**
 * @param {Stretch} stretch
 * @returns {Promise<boolean>} Whether it was given.
 */
export async function give({ from, to, project }) {
  const choice = await projectChoice(project);
  const content = [
    choice.element,
    h("p.soft.small", {}, "This holds for the time at the machine, whatever the rules say."),
  ];
  return ask(`Give ${clock(from)} to ${clock(to)} to a project`, content, "Give", async () => {
    await post("/api/assignments", { from, to, project: choice.read() });
    toast(`Given to ${choice.read() ?? "no project"}.`);
  });
}

/**
 * @param {string} day
 * @param {Stretch} [gap] Whose times are offered.
 * @returns {Promise<boolean>} Whether it was added.
 */
export async function addTime(day, gap) {
  const choice = await projectChoice();
  const [from, to] = [gap?.from, gap?.to].map((time) =>
    h("input", { type: "time", required: true, value: time && clock(time) }),
  );
  const note = h("input", { maxlength: 200, placeholder: "A call, a meeting, a journey" });
  const content = [
    h("div.row", {}, h("label.row", {}, "From", from), h("label.row", {}, "to", to)),
    choice.element,
    h("label.stack.tight", {}, "What you did", note),
  ];
  /** A gap's own edge, to the second, unless the owner has typed another. */
  const edge = (/** @type {HTMLInputElement} */ input, /** @type {string | undefined} */ exact) =>
    exact && input.value === input.defaultValue ? exact : `${day} ${input.value}`;
  return ask("Add time away from the desk", content, "Add", async () => {
    const stretch = { from: edge(from, gap?.from), to: edge(to, gap?.to) };
    await post("/api/assignments", { ...stretch, project: choice.read(), added: true, note: note.value });
    toast(`Added ${from.value} to ${to.value}.`);
  });
}

/**
 * @param {Schemas["Assignment"][]} all
 * @param {() => Promise<unknown>} takenBack
 * @returns {HTMLElement}
 */
export function assignments(all, takenBack) {
  /** @param {Schemas["Assignment"]} assignment */
  function row({ id, from, to, project, added, note }) {
    const times = `${clock(from)}–${clock(to)}`;
    const takeBack = () => post("/api/assignments/remove", { id }).then(takenBack);
    return h(
      "li.row.apart.item",
      {},
      h(
        "span",
        {},
        h("span.soft.figure", {}, times),
        added ? " Added to " : " Given to ",
        foreign(project ?? "no project"),
        note && [": ", foreign(note)],
      ),
      button("Take back", takeBack, { class: "little", "aria-label": `Take back ${times}`, "data-key": `given${id}` }),
    );
  }
  return h("ul.stack.tight.small", { "aria-label": "Time that you gave or added" }, all.map(row));
}
