import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { House, assertAccessible, becomes, eventually, posts, sample, sees, slowDoubleClick } from "./house.js";

const TITLE = "<img src=x onerror=alert(1)>";

test("the journal is turned on, searched and forgotten from the page", async (t) => {
  const house = new House(t);
  const barn = spawn("xterm", [
    "-T",
    TITLE,
    "-fa",
    "DejaVu Sans Mono",
    "-fs",
    "14",
    "-e",
    "sh",
    "-c",
    "echo; echo the quokka went home; sleep 600",
  ]);
  t.after(() => barn.kill());
  house.run("config", "set", "journal.interval", "1s");
  const page = await house.open("Day");
  await sees(page, "No moments");
  await page.getByRole("link", { name: "See what it would save" }).click();
  await sees(page, "the app, the window title");
  await page.getByRole("switch", { name: "The journal" }).check();

  await page.getByRole("link", { name: "Day" }).click();
  await sees(page, `In XTerm: “${TITLE}”.`);
  await page.getByLabel("A new mission").fill("<b>feed</b> the cows");
  await page.keyboard.press("Enter");
  await sees(page, "<b>feed</b> the cows");
  await eventually("the screen is read", () => house.json("recall", "--words", "quokka").length);
  await page.getByRole("searchbox").fill("QUOKKA");
  await page.locator("mark", { hasText: "quokka" }).waitFor();
  await assertAccessible(page, "search");
  assert.equal(await page.locator("main img, main b").count(), 0);
  await page.getByRole("link", { name: "Show in its day" }).first().click();
  await sees(page.locator("li[aria-current] .saved"), /quokka/);
  assert.equal(await page.locator("main img, main b").count(), 0);

  house.run("config", "set", "privacy.accessibility", "false");
  await sees(page, "all addresses are left out");
  house.run("disable", "journal");
  await sees(page, "The journal is off");
  await page.locator(".band").scrollIntoViewIfNeeded();
  const band = await page.locator(".band").boundingBox();
  await page.mouse.move(band.x + 0.2, band.y + 20);
  await page.mouse.down();
  await page.mouse.move(band.x + band.width + 9, band.y + 20, { steps: 4 });
  await page.mouse.up();
  await page.getByRole("button", { name: "Forget this range" }).click();
  await sees(page.getByRole("dialog"), /This removes [1-9]/);
  assert.notEqual(house.run("recall", "--words", "quokka"), "");
  await page.getByRole("button", { name: "Forget", exact: true }).click();
  await sees(page, "No moments");
  assert.equal(house.run("recall", "--words", "quokka"), "");
});

test("forgetting names the damaged database, and leaves it", async (t) => {
  const house = new House(t);
  house.run("enable", "journal");
  house.run("journal", "snap");
  house.run("disable", "journal");
  house.run("backup");
  fs.writeFileSync(join(house.home, "data/nisse.db"), "x".repeat(8192));
  const { path } = house.json("backup").find(({ kind }) => kind === "damaged");
  const page = await house.open("Day");
  await page.locator("input[type=time]").first().fill("00:00");
  await page.locator("input[type=time]").last().fill("23:59");
  await page.getByRole("button", { name: "Forget this range" }).click();
  await sees(page.getByRole("dialog"), `The damaged database in ${path} cannot be searched`);
  await assertAccessible(page, "the dialog");
  await page.getByRole("button", { name: "Forget", exact: true }).click();
  await sees(page, "No moments");
  assert.equal(fs.existsSync(path), true);
});

test("a double click on Done ends one mission, and one on Reopen opens one", async (t) => {
  const house = new House(t);
  ["feed the cows", "mend the fence"].forEach((text) => house.run("mission", "add", text));
  const page = await house.open("Day");
  const [done, sent] = [page.getByRole("button", { name: /^Done: / }), posts(page)];
  await slowDoubleClick(done.first(), () => becomes(() => done.count(), 1));
  await page.getByLabel("A new mission").fill("lock the barn");
  await page.keyboard.press("Enter");
  await sees(page, "lock the barn");
  assert.deepEqual(sent, ["/api/missions/done", "/api/missions"]);
  assert.equal(await done.count(), 2);

  await done.first().click();
  await page.getByText("Finished (2)").click();
  await slowDoubleClick(page.getByRole("button", { name: /^Reopen: / }).first(), () => sees(page, "Finished (1)"));
  assert.deepEqual(sent.slice(3), ["/api/missions/reopen"]);
  assert.equal(await done.count(), 2);
});

test("a question is answered, with its source, in the conversation that the command shares", async (t) => {
  const house = new House(t);
  house.download("download.pdf", sample("invoice.pdf"));
  house.run("tidy", house.inbox);
  const page = await house.open("Ask");
  await sees(page, "Nothing has been asked yet");
  await page.keyboard.type("where did <b>fernhill</b> invoice go?\n");
  await sees(page.getByRole("listitem"), /From: .*Fernhill Energy invoice\.pdf/);
  house.run("ask", "how is the machine?");
  await sees(page, "GB free");
  assert.equal(await page.locator("main b").count(), 0);
  const said = await page.locator(".said").allInnerTexts();
  assert.deepEqual([said[0], said[2]], ["how is the machine?", "where did <b>fernhill</b> invoice go?"]);
  await page.getByRole("button", { name: /^Open .*Fernhill/ }).click();
  await eventually("it is opened", () => house.opened().some((path) => path.includes("Fernhill")));
  await assertAccessible(page, "a conversation");
});

test("the demo ends on a page with something in each view, and axe finds nothing", async (t) => {
  const page = await new House(t).demo();
  const views = {
    now: "I filed 1",
    files: "Fernhill Energy invoice.pdf",
    "files/clutter": "Duplicates",
    "files/history": "Filed at your word",
    day: "Thunderbird",
    "day//week": "Time by project",
    ask: "on Fernhill Energy’s invoice",
    settings: "loads and runs",
  };
  for (const [colorScheme, width] of [
    ["light", 1280],
    ["dark", 360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    for (const [view, text] of Object.entries(views)) {
      await page.evaluate((name) => (location.hash = name), view);
      // Just after midnight, the made-up hours are all yesterday's.
      await sees(page, view === "day" ? /Time by app|No time was recorded/ : text);
      await assertAccessible(page, `${view}, ${colorScheme}`);
    }
  }
});
