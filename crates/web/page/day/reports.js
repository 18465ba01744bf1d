// What the owner takes away: the standup and the timesheet.

import { fetchFile, get } from "../api.js";
import { h } from "../parts/dom.js";
import { ask, toast } from "../parts/feedback.js";
import { longDay, shifted } from "../parts/format.js";
import { decimal_comma, save } from "../parts/save.js";

/** @param {string} day */
export async function showStandup(day) {
  const { text } = await get("/api/standup", { day });
  if (!text) return toast("Nothing was worked on that day.");
  await ask(`Standup for ${longDay(day)}`, h("p.saved", { tabindex: 0 }, text), "Copy", async () => {
    await navigator.clipboard.writeText(text);
    toast("Copied the standup.");
  });
}

/**
 * @param {string} day
 * @param {boolean} week The seven days that end with it.
 */
export async function saveTimesheet(day, week) {
  const name = week ? `timesheet ${shifted(day, -6)} to ${day}.csv` : `timesheet ${day}.csv`;
  save(name, await fetchFile("/api/report/timesheet", { day, week, decimal_comma }));
}
