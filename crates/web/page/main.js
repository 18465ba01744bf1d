// Signs in, shows the view that the address names, and passes the daemon's beats on to it.

import { listen } from "./live.js";
import { byId, h, patch, prose } from "./parts/dom.js";
import { complain } from "./parts/feedback.js";
import { remember } from "./parts/plot.js";
import { Refusal, resume, signIn } from "./session.js";
import { askView } from "./views/ask.js";
import { dayView } from "./views/day.js";
import { filesView } from "./views/files.js";
import { nowView } from "./views/now.js";
import { settingsView } from "./views/settings.js";

/** @import { Schemas } from "./api.js" */
/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => Promise<unknown>} refresh Fetches what it shows. It is called again when the database changes.
 * @property {(beat: Schemas["Beat"]) => void} [beat]
 * @property {() => HTMLElement | null} [first] What has the focus at first, if not the heading.
 * @property {() => void} [arrive] Called once it is on the page, where it can scroll.
 */

/** @type {Record<string, (path: string[]) => View>} */
const VIEWS = { now: nowView, files: filesView, day: dayView, ask: askView, settings: settingsView };

/** @type {View | undefined} */
let view;
/** @type {Schemas["Beat"] | undefined} */
let last;
let [stale, refreshing] = [false, false];

/** @returns {Promise<void>} */
async function show() {
  const [named, ...path] = location.hash.slice(1).split("?")[0].split("/");
  if (named.startsWith("code=")) return location.reload();
  const name = Object.hasOwn(VIEWS, named) ? named : "now";
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  document.title = `${name[0].toUpperCase()}${name.slice(1)} · nisse`;
  const next = (view = VIEWS[name](path));
  if (last) next.beat?.(last);
  await next.refresh().catch(complain);
  if (view !== next) return;
  const key = document.activeElement?.getAttribute("data-key");
  byId("view").replaceChildren(next.element);
  const again = key ? next.element.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  const focus = next.first?.() ?? again ?? next.element.querySelector("h1");
  if (focus instanceof HTMLElement) focus.focus({ preventScroll: true });
  next.arrive?.();
}

/** @param {Schemas["Beat"]} beat */
function onBeat(beat) {
  const { status } = beat;
  document.body.classList.remove("offline");
  patch(byId("connection"));
  const demo = "This is a demo. Its files are throwaway, and its days are made up.";
  patch(byId("demo"), status.demo && h("p.notice", {}, demo));
  byId("looks").hidden = status.wanting_look === 0;
  patch(byId("looks"), status.wanting_look, h("span.unseen", {}, " want a look"));
  remember(beat.cpu);
  view?.beat?.(beat);
  last = beat;
  stale ||= beat.changed;
  if (!stale || refreshing || !view) return;
  [stale, refreshing] = [false, true];
  view
    .refresh()
    .catch((error) => ((stale = true), error instanceof Refusal && complain(error)))
    .finally(() => (refreshing = false));
}

/** @param {unknown} why */
function onLost(why) {
  last = undefined;
  document.body.classList.add("offline");
  const cause = why instanceof Refusal ? `nisse said: ${why.message}.` : "nisse is not answering.";
  const text = `${cause} What you see may be out of date. This page will reconnect by itself.`;
  patch(byId("connection"), h("p.notice", {}, text));
}

/** @param {string} heading */
function signedOut(heading) {
  view = undefined;
  document.querySelector("nav")?.toggleAttribute("hidden", true);
  removeEventListener("hashchange", show);
  addEventListener("hashchange", () => location.reload());
  patch(byId("connection"));
  const how = prose("Run `nisse open` in a terminal. It opens this page with a link that works once.");
  byId("view").replaceChildren(h("div.stack", {}, h("h1", {}, heading), h("p", {}, how)));
}

/** @returns {Promise<void>} */
async function start() {
  const link = new URLSearchParams(location.hash.slice(1));
  const code = location.hash.startsWith("#code=") && link.get("code");
  if (code) {
    history.replaceState(null, "", link.has("view") ? `/#${link.get("view")}` : "/");
    await signIn(code).catch(() => {});
  }
  const session = await resume();
  if (session !== "open" && code) return signedOut("That link has been used, or is too old");
  if (session !== "open") return signedOut(session === "none" ? "You are not signed in" : "Your session has ended");
  document.querySelector("nav")?.toggleAttribute("hidden", false);
  addEventListener("hashchange", show);
  // The owner may have moved files meanwhile, of which the daemon hears nothing.
  addEventListener("focus", () => (stale = true));
  void show();
  await listen(onBeat, onLost);
  signedOut("Your session has ended");
}

void start();
