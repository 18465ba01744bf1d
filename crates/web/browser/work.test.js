// Projects, hours and saved pages, in the demo's week.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { House, assertAccessible, becomes, day, posts, press, sees, slowDoubleClick } from "./house.js";

/** Yesterday may hold some of today's made-up hours, and this day never does. */
const DAY = day(-2);
const MANUAL = "https://manuals.example/rsync/daemon";

test("the Day view tells what was worked on", async (t) => {
  const page = await new House(t).demo({ locale: "de-DE", permissions: ["clipboard-read", "clipboard-write"] });
  const [dialog, marked] = [page.getByRole("dialog"), page.locator("li[aria-current]")];
  const go = (hash) => page.evaluate((to) => (location.hash = to), hash);
  const byProject = page.locator("section", { has: page.getByRole("heading", { name: "Time by project" }) });
  const hours = (project) => byProject.locator("li", { hasText: project }).locator(".figure").allTextContents();

  t.beforeEach(async () => {
    await page.keyboard.press("Escape");
    await go("ask");
    await page.getByRole("button", { name: "Standup" }).waitFor({ state: "detached" });
    await go(`day/${DAY}`);
    await byProject.waitFor();
  });

  await t.test("a week has a table and a timesheet, and a day a standup", async () => {
    await press(page, "Week");
    await sees(page.getByRole("row", { name: "Backups" }), "1:42");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save timesheet")]);
    assert.equal(download.suggestedFilename(), `timesheet ${day(-8)} to ${DAY}.csv`);
    const sheet = fs.readFileSync(await download.path(), "utf8");
    assert.match(sheet, new RegExp(`"${DAY}";"Backups";"1,70"`));
    assert.match(sheet, new RegExp(day(-3)));

    await press(page, "Week");
    await press(page, "Standup");
    const shown = await dialog.locator(".saved").textContent();
    assert.match(shown, /Backups/);
    await press(dialog, "Copy");
    await sees(page, "Copied");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), shown);
    assert.equal(await page.title(), "Day · nisse");
  });

  await t.test("time is given, added and taken back, each once", async () => {
    const sent = posts(page);
    await page.getByText("The timeline as a list").click();
    await page.locator(".blocks li", { hasText: "Tax return" }).getByRole("button").click();
    await dialog.getByLabel("Project").selectOption("Warehouse move");
    await dialog.getByRole("button", { name: "Give" }).dblclick();
    await becomes(() => hours("Warehouse move"), ["1 h 4 min"]);

    await press(page, "Add time…");
    await dialog.getByLabel("From").fill("06:00");
    await dialog.getByLabel("to", { exact: true }).fill("06:30");
    await dialog.getByLabel("What you did").fill("<b>a call</b>");
    await assertAccessible(page, "adding time");
    await press(dialog, "Add");
    await becomes(() => hours("Backups"), ["2 h 12 min"]);
    await sees(page.locator(".blocks"), "<b>a call</b> · Added time");

    await page.locator(".blocks li", { hasText: "11:43–12:26 Away" }).getByRole("button").click();
    await press(dialog, "Add");
    await becomes(() => hours("Backups"), ["2 h 55 min"]);
    await press(page, "Take back 11:43–12:26");
    await becomes(() => hours("Backups"), ["2 h 12 min"]);

    const back = page.getByRole("button", { name: /^Take back/ });
    await slowDoubleClick(back.first(), () => becomes(() => back.count(), 1));
    await back.click();
    await becomes(() => Promise.all(["Warehouse move", "Backups"].map(hours)), [["41 min"], ["1 h 42 min"]]);
    assert.deepEqual(sent, [...Array(3).fill("/api/assignments"), ...Array(3).fill("/api/assignments/remove")]);

    await page.getByLabel("From", { exact: true }).fill("09:00");
    await page.getByLabel("to", { exact: true }).fill("10:00");
    await press(page, "Give to a project…");
    await dialog.getByLabel("Project").selectOption("No project");
    await press(dialog, "Give");
    await becomes(() => hours("Backups"), ["42 min"]);
    await back.click();
    await becomes(() => hours("Backups"), ["1 h 42 min"]);
  });

  await t.test("a project is added, accepted and removed", async () => {
    await press(page, "Add a project");
    await dialog.getByLabel("Name").fill("Taxes");
    await dialog.getByLabel("title").fill("tax return");
    await press(dialog, "Save");
    await becomes(() => hours("Taxes"), ["23 min"]);
    await page.getByText("Suggestions").click();
    await press(page, "Accept trains.example");
    await becomes(() => hours("trains.example"), ["11 min"]);
    await press(page, "Remove Taxes");
    await press(dialog, "Remove");
    await becomes(() => hours("Taxes"), []);
  });

  await t.test("a hit leads to its visit or its block, and Back to the same hits", async () => {
    const hits = page.locator("li.file");
    const follow = (source) =>
      hits
        .filter({ has: page.locator(".tag", { hasText: source }) })
        .getByRole("link", { name: "Show in its day" })
        .last();
    await page.getByRole("searchbox").fill("port 873");
    await sees(hits, MANUAL);
    const href = await follow("page").getAttribute("href");
    await follow("page").click();
    await sees(marked, "Check that the service is listening on port 873.");
    const link = await marked.getByRole("link").evaluate(({ href, rel, target }) => [href, rel, target]);
    assert.deepEqual(link, [MANUAL, "noreferrer noopener", "_blank"]);
    assert.ok(await marked.evaluate((it) => Math.abs(it.getBoundingClientRect().top / innerHeight - 0.5) < 0.5));
    await assertAccessible(page, "a marked visit");
    await page.goBack();
    await becomes(() => page.evaluate(() => document.activeElement.getAttribute("href")), href);
    assert.equal(await page.getByRole("searchbox").inputValue(), "port 873");

    const at = await page.evaluate((day) => new Date(`${day}T08:50`).toISOString(), DAY);
    await go(`day/${DAY}?at=${at}&source=window`);
    await sees(marked, "08:46–10:28");
  });

  await t.test("only a web page's address is a link, and a site is forgotten", async () => {
    const links = await page.evaluate(async () => {
      const { address } = await import("/parts/address.js");
      const urls = ["javascript:alert(1)//https://a", "file:///etc/passwd", "data:text/html,a", "http://a.example/"];
      return urls.map((url) => address(url).querySelectorAll("a").length);
    });
    assert.deepEqual(links, [0, 0, 0, 1]);
    await press(page, "Forget a site…");
    await dialog.getByLabel("Site").fill("manuals.example");
    await press(dialog, "Next");
    await sees(dialog, /This removes \d+ moments, [1-9] visits/);
    await press(dialog, "Forget");
    await becomes(() => page.getByText("manuals.example/rsync").count(), 0);
    await sees(page, "trains.example/to/seacombe");
  });
});
