// Settings: features, the settings that most owners change, and health.

import { get } from "../api.js";
import { categories } from "../parts/categories.js";
import { h, latest, prose } from "../parts/dom.js";
import { button } from "../parts/feedback.js";
import { field } from "../parts/fields.js";
import { doctor, jobs } from "../parts/health.js";
import { signOut } from "../session.js";

/** @import { View } from "../main.js" */
/** @import { Child } from "../parts/dom.js" */
/** @import { Field } from "../parts/fields.js" */

/** @type {[string, string, [key: string, label: string, help: string, choices?: string[]][]][]} */
const GROUPS = [
  [
    "Filing",
    "What is filed, and where to.",
    [
      ["filing.inboxes", "Inboxes", "With none, it is your downloads folder. `nisse run --inbox` overrides them."],
      ["filing.into", "File into", "Empty means `sorted` inside each inbox."],
      [
        "filing.layout",
        "Folders inside a category",
        "Such as `{kind}/{year}`. Refile, under Files, applies it to what is filed.",
      ],
      ["filing.min_age", "Leave new downloads for", "Such as 2h or 1d."],
      ["filing.ignore", "Names to leave alone", "Patterns, such as `*.iso`."],
      ["filing.remind_before", "Tell me of a bill", "So long before it is due, such as 7d. 0s never does."],
    ],
  ],
  [
    "Your folders",
    "They are read while you are away, to be searched and listed. Nothing in them is moved or changed.",
    [
      ["folders.paths", "Folders", "Such as `~/Documents`, with all that is below it."],
      ["folders.ignore", "Leave out", "Names or paths within them, such as `*.bak` or `Old/Backups`."],
    ],
  ],
  [
    "Privacy",
    "Password managers and private windows are left out of the journal.",
    [
      ["privacy.excluded_apps", "Excluded apps", "Parts of their names."],
      ["privacy.excluded_titles", "Excluded titles", "Parts of windows’ titles."],
      ["privacy.excluded_sites", "Excluded sites", "Such as `bank.example`, with its subdomains."],
      [
        "privacy.accessibility",
        "Ask programs for their text",
        "Also for their pages’ addresses, and Chrome whether a window is private. This turns on the desktop’s accessibility support while the journal or capture is on.",
      ],
      [
        "privacy.trust_unmarked_browsers",
        "Include browser windows that may be private",
        "One that does not say whether it is private is left out. This includes such windows, and with them the private ones.",
      ],
      ["journal.read_screen", "Save the text of the window in front", "Off keeps titles and addresses only."],
      [
        "journal.activitywatch",
        "Listen to ActivityWatch’s watchers",
        "Its editor and browser watchers then report to nisse, in place of its own server.",
      ],
      ["journal.retention", "Keep the journal for", "Such as 90d. Older days are deleted. 0s keeps them all."],
    ],
  ],
  [
    "When to work",
    "Heavy work waits until all of these allow it.",
    [
      ["gate.idle_seconds", "Seconds without input", "0 ignores the keyboard and the mouse."],
      ["gate.max_other_cores", "Cores that your programs may use", "Above this, nisse stops."],
      ["gate.max_celsius", "Highest CPU temperature", "In °C."],
      ["gate.require_mains", "Only on mains power", "It then waits while you are on battery."],
      ["gate.respect_inhibitors", "Wait for films and calls", "They keep the desktop awake."],
    ],
  ],
  [
    "Chat model",
    "It is optional, and writes finer titles and prose.",
    [
      ["model.name", "Model", "Such as `gemma3:4b`. With none, no connection is made."],
      ["model.vision_name", "Vision model", "Describes the journal’s moments, from small screenshots."],
      [
        "model.server",
        "Server",
        "Your own running server, or one that nisse starts and can freeze.",
        ["shared", "ollama", "llama-server"],
      ],
      ["model.url", "Address of your server", "It must have an OpenAI-compatible API."],
      [
        "model.allow_remote",
        "Allow a remote server",
        "File openings, journal entries, screenshots, your questions and what is found for them may then leave this machine.",
      ],
    ],
  ],
];

/** Asked beside capture's switch, as `nisse enable capture` asks it. */
const WHILE_LOCKED = {
  key: "capture.audio_while_locked",
  label: "Record audio while the screen is locked?",
  help: ["With this on, capture goes on recording the microphone and the speakers while you are away."],
};

/**
 * @param {string} title
 * @param {string} about
 * @param {Child} content
 * @returns {HTMLElement}
 */
const group = (title, about, content) =>
  h(
    "section.group",
    {},
    h("div", {}, h("h2", {}, title), h("p.soft.small", {}, about)),
    h("div.card.stack", {}, content),
  );

/** @returns {View} */
export function settingsView() {
  const [forms, sorts, work, health] = [h("div.stack.wide"), categories(), jobs(), doctor()];
  /** @type {Map<string, (value: unknown) => void>} */
  const shown = new Map();
  /** The settings that the doctor last looked at. */
  let examined = "";

  /** @type {() => Promise<void>} */
  const refresh = latest(
    () =>
      Promise.all([get("/api/settings"), get("/api/features"), get("/api/folders"), sorts.refresh(), work.refresh()]),
    ([settings, features, { downloads }]) => {
      const value = (/** @type {string} */ key) => {
        const set = key.split(".").reduce((/** @type {any} */ within, part) => within[part], settings);
        // With none named, the downloads folder is the inbox, and it stays one when another is added.
        return key === "filing.inboxes" && set.length === 0 && downloads ? [downloads] : set;
      };
      if (examined !== JSON.stringify(settings)) void health.refresh();
      examined = JSON.stringify(settings);
      if (shown.size) return shown.forEach((show, key) => show(value(key)));
      const control = (/** @type {Field} */ about) => {
        const { element, show } = field(about, value(about.key));
        shown.set(about.key, show);
        return element;
      };
      const switches = features.flatMap(({ name, setting, title, saves }) => [
        control({ key: setting, label: title, help: saves }),
        name === "capture" && control(WHILE_LOCKED),
      ]);
      const [filing, ...rest] = GROUPS.map(([title, about, fields]) =>
        group(
          title,
          about,
          fields.map(([key, label, help, choices]) => control({ key, label, help: [help], choices })),
        ),
      );
      forms.append(
        group("Features", "Each is off until you turn it on.", switches),
        filing,
        group("Categories", "Each has its own folder.", sorts.element),
        ...rest,
      );
    },
  );

  const intro = h("p.soft", {}, prose("Changes are saved as you make them. `nisse config get` lists the rest."));
  const leave = button("Sign out", signOut);
  return {
    element: h(
      "div.stack.wide",
      {},
      h("div.row.apart", {}, h("div.stack.tight", {}, h("h1", { tabindex: -1 }, "Settings"), intro), leave),
      forms,
      group("Doctor", "What works on this machine.", health.element),
      group("Jobs", "A job that is taken out of service is not run.", work.element),
    ),
    refresh,
  };
}
