// The projects: adding and removing them, and accepting those that nisse suggests.

import { get, post } from "../api.js";
import { foreign, h, latest, patch } from "../parts/dom.js";
import { ask, button, complain, toast } from "../parts/feedback.js";
import { length } from "../parts/format.js";

/** @import { Schemas } from "../api.js" */
/** @import { Child } from "../parts/dom.js" */

/** @type {[keyof Schemas["ProjectRules"], label: string, example: string][]} */
const RULES = [
  ["titles", "A part of a window’s title", "ACME-"],
  ["sites", "A site", "github.com/acme"],
  ["folders", "A working folder", "~/work/acme"],
  ["apps", "An app", "Blender"],
];

/** @returns {Promise<boolean>} */
function add() {
  const name = h("input", { required: true, maxlength: 80 });
  const inputs = RULES.map(([, , placeholder]) => h("input", { placeholder, spellcheck: "false" }));
  const content = [
    h("label.stack.tight", {}, "Name", name),
    h(
      "p.soft.small",
      {},
      "Whatever fits any of these belongs to it, in the past too. With none, it takes what has its name in the title " +
        "or the folder. A project that has this name already gains them.",
    ),
    ...RULES.map(([, label], index) => h("label.stack.tight", {}, label, inputs[index])),
  ];
  return ask("A new project", content, "Save", () => {
    const rules = RULES.map(([kind], index) => [kind, [inputs[index].value.trim()].filter(Boolean)]);
    return post("/api/projects", { name: name.value.trim(), rules: Object.fromEntries(rules) });
  });
}

/**
 * @param {string} name
 * @returns {Promise<boolean>}
 */
const remove = (name) =>
  ask(
    `Remove ${name}?`,
    h("p", {}, "Its rules go. Its time stays in the journal, and what you gave it by hand keeps its name."),
    "Remove",
    async () => {
      await post("/api/projects/remove", { name });
      toast(`Removed ${name}.`);
    },
  );

/**
 * @param {string} name
 * @param {string} about
 * @param {Child} action
 * @returns {HTMLElement}
 */
const row = (name, about, action) =>
  h(
    "li.row.apart.item",
    {},
    h("div", {}, h("p", {}, foreign(name)), h("p.soft.small.clipped", { title: about }, foreign(about))),
    action,
  );

const listed = (/** @type {Schemas["ProjectRules"]} */ rules) => [...new Set(Object.values(rules).flat())].join(", ");

/**
 * @param {() => Promise<unknown>} changed
 * @returns {{element: HTMLElement, refresh: () => Promise<void>}}
 */
export function projects(changed) {
  const [list, offers] = [h("div"), h("div")];

  /** @param {boolean} isDone */
  async function after(isDone) {
    if (!isDone) return;
    adding.focus({ preventScroll: true });
    await Promise.all([refresh(), changed(), suggested.open && suggest()]);
  }

  /** @param {Schemas["Project"]} project */
  function known({ name, rules }) {
    const attributes = { class: "little", "aria-label": `Remove ${name}`, "data-key": `project ${name}` };
    const action = button("Remove", () => remove(name).then(after), attributes);
    return row(name, listed(rules), action);
  }

  /** @param {Schemas["Suggestion"]} suggestion */
  function offered({ name, rules, seconds }) {
    const accept = () => post("/api/projects", { name, rules }).then(() => after(true));
    const action = button("Accept", accept, { class: "little", "aria-label": `Accept ${name}` });
    return row(name, `${length(seconds)} in 30 days · ${listed(rules)}`, action);
  }

  const refresh = latest(
    () => get("/api/projects"),
    (all) =>
      patch(
        list,
        all.length
          ? h("ul.stack.tight", {}, all.map(known))
          : h("p.soft", {}, "None yet. With projects, your hours are counted by what they were for."),
      ),
  );
  // It reads 30 days, so it is not asked for at every change.
  const suggest = latest(
    () => get("/api/projects/suggestions"),
    (all) =>
      patch(
        offers,
        all.length
          ? h("ul.stack.tight", {}, all.map(offered))
          : h("p.soft.small", {}, "No repository, site or ticket key recurs outside your projects."),
      ),
  );
  /** @type {HTMLDetailsElement} */
  const suggested = h(
    "details",
    { toggle: () => suggested.open && suggest().catch(complain) },
    h("summary", {}, "Suggestions"),
    offers,
  );
  /** @type {HTMLElement} */
  const adding = button("Add a project", () => add().then(after));

  return { element: h("section.stack", {}, h("h2", {}, "Projects"), list, suggested, h("div", {}, adding)), refresh };
}
