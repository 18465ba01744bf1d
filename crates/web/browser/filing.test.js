// Answering what nisse has filed, and taking it back.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  House,
  assertAccessible,
  becomes,
  bill,
  day,
  names,
  posts,
  press,
  sample,
  sees,
  slowDoubleClick,
  toTab,
} from "./house.js";

const PARTIES = ["Alder Mill", "Birch Farm", "Cedar Gas", "Damson Press"];

/** The first so many parties' invoices, of which the last is listed first. */
const bills = (many) =>
  Object.fromEntries(
    PARTIES.slice(0, many).map((party, index) => [`${index}.txt`, bill(party, { date: day(-1 - index) })]),
  );
const parties = async (page) => (await names(page)).map((name) => name.split(" ").slice(1, 3).join(" ")).sort();
const idle = (page) => page.locator(".papers:not([aria-busy])").waitFor();
/** The row has the focus, is shown as chosen, and is ready for a key. */
const focusOn = (page, text) =>
  page.locator(".papers:not([aria-busy]) > [aria-current]:focus", { hasText: text }).waitFor();

test("one key each accepts, corrects, renames and undoes the row that is shown as chosen", async (t) => {
  const house = new House(t);
  house.file(bills(3));
  const page = await house.open("Files", "Wants a look");
  await focusOn(page, "Cedar Gas");
  await page.keyboard.press("a");
  await focusOn(page, "Birch Farm");
  await page.keyboard.press("ArrowDown");
  await focusOn(page, "Alder Mill");

  await page.goBack();
  await page.locator("[type=search]:focus").waitFor();
  await page.goForward();
  await focusOn(page, "Birch Farm");
  await page.keyboard.press("j");

  house.download("3.txt", bill("Damson Press"));
  await becomes(() => parties(page), ["Alder Mill", "Birch Farm", "Damson Press"]);
  await focusOn(page, "Alder Mill");
  await page.keyboard.press("r");
  await page.getByLabel("New name").fill("../up");
  await page.keyboard.press("Enter");
  await sees(page.getByRole("dialog"), "has no slash");
  await assertAccessible(page, "renaming");
  await page.getByLabel("New name").fill("Power v1.2");
  await page.keyboard.press("Enter");
  await focusOn(page, "Power v1.2.txt");

  await page.keyboard.press("c");
  await sees(page, "Where does it belong?");
  await assertAccessible(page, "correcting");
  await page.keyboard.press(await page.locator("button[value=work] kbd").textContent());
  await focusOn(page, "Birch Farm");

  // The focus on anything in a row chooses that row.
  await page.getByRole("checkbox", { name: /Damson Press/ }).focus();
  await sees(page.locator(".paper[aria-current]"), "Damson Press");
  await page.keyboard.press("u");
  await focusOn(page, "Birch Farm");
  await page.keyboard.press("u");
  await sees(page, "Nothing wants a look");

  assert.deepEqual(house.files(), [
    "1.txt",
    "3.txt",
    `sorted/money/${day(-3)} Cedar Gas invoice.txt`,
    "sorted/work/Power v1.2.txt",
  ]);
  assert.equal(house.json("categories").find(({ name }) => name === "work").lessons, 1);
  house.run("undo", "--all");
  assert.deepEqual(house.files(), ["0.txt", "1.txt", "2.txt", "3.txt"]);
});

test("a double click on Accept or Undo acts once, and an Accept is taken back", async (t) => {
  const house = new House(t);
  house.file(bills(4));
  const page = await house.open("Files", "Wants a look");
  const [accept, sent] = [page.getByRole("button", { name: /^Accept: / }).first(), posts(page)];
  const left = (many) => () => becomes(async () => (await names(page)).length, many).then(() => idle(page));
  await accept.dblclick();
  await left(3)();
  await slowDoubleClick(accept, left(2));
  await press(page, "Take back");
  await becomes(() => parties(page), PARTIES.slice(0, 3));
  assert.equal(house.status().wanting_look, 3);

  await slowDoubleClick(page.getByRole("button", { name: "Undo", exact: true }), left(2));
  await toTab(page, "History");
  const line = page.locator("#ledger li", { hasText: "Damson Press" });
  await slowDoubleClick(line.getByRole("button", { name: "Undo" }), () => sees(line, "File again"));
  await sees(page, "2 files that you put back.");
  const routes = ["filings/accept", "filings/accept", "filings/unaccept", "undo", "undo"];
  assert.deepEqual(
    sent,
    routes.map((route) => `/api/${route}`),
  );
});

test("many are selected, and accepted, corrected or undone together", async (t) => {
  const house = new House(t);
  house.file(bills(4));
  const page = await house.open("Files", "Wants a look");
  const bulk = page.locator(".bulk");
  async function select(...some) {
    await idle(page);
    for (const party of some) await page.getByRole("checkbox", { name: party }).check();
    await sees(bulk, `${some.length} selected`);
  }
  await page.getByLabel("Select all").check();
  await sees(bulk, "4 selected");
  await assertAccessible(page, "many selected");
  await press(bulk, "Accept");
  await sees(page, "Nothing wants a look");
  assert.equal(house.status().wanting_look, 0);
  await press(page, "Take back");
  await becomes(() => parties(page), PARTIES);

  await select("Alder Mill", "Cedar Gas");
  await press(bulk, "Correct");
  await page.getByRole("dialog").getByRole("button", { name: /^work/ }).click();
  await becomes(() => parties(page), ["Birch Farm", "Damson Press"]);
  await select("Birch Farm", "Damson Press");
  await press(bulk, "Undo");
  await sees(page, "Put 2 files back.");
  assert.deepEqual(house.files(), [
    "1.txt",
    "3.txt",
    `sorted/work/${day(-3)} Cedar Gas invoice.txt`,
    `sorted/work/${day(-1)} Alder Mill invoice.txt`,
  ]);
});

test("a run is undone, what was put back is counted and filed again, and all is refiled", async (t) => {
  const house = new House(t);
  house.file({ "shed plan.md": sample("plan.md") });
  house.file(bills(3));
  const page = await house.open("Files", "History");
  const unfiled = () => house.files().filter((name) => !name.startsWith("sorted/"));
  await sees(page, "Nothing is waiting.");
  await press(page.locator("#runs li", { hasText: "3 files" }), "Undo this run");
  await press(page.getByRole("dialog"), "Undo");
  await sees(page, "3 files that you put back.");
  assert.equal(await page.getByText("Nothing is waiting").count(), 0);
  assert.deepEqual(house.files(), ["0.txt", "1.txt", "2.txt", "sorted/work/shed plan.md"]);

  await press(page.locator("#ledger li", { hasText: "Birch Farm" }), "File again");
  await sees(page, "2 files that you put back.");
  assert.deepEqual(unfiled(), ["0.txt", "2.txt"]);
  await press(page, "File them again");
  await sees(page, "Nothing is waiting.");
  assert.deepEqual(unfiled(), []);
  await becomes(() => page.getByRole("button", { name: "File again" }).count(), 0);

  const before = house.files();
  house.run("config", "set", "filing.layout", "{party}");
  await press(page, "Refile…");
  await sees(page.getByRole("dialog"), "Move 3 files?");
  await assertAccessible(page, "the plan");
  assert.deepEqual(house.files(), before);
  await press(page, "Move them");
  await sees(page, "Refiled: 3 files");
  assert.equal(house.files()[0], `sorted/money/Alder Mill/${day(-1)} Alder Mill invoice.txt`);
});

test("only the clutter that is picked goes to the trash, and it is taken back", async (t) => {
  const house = new House(t);
  house.file({ "1.pdf": sample("invoice.pdf"), "2.pdf": sample("invoice.pdf"), "film.mp4.part": "half a film" });
  const before = house.files();
  const page = await house.open("Files", "Clutter");
  await sees(page.locator("section", { hasText: "Unfinished downloads" }), "film.mp4.part");
  await sees(page.locator("section", { hasText: "Duplicates" }), /The same as .*Fernhill Energy invoice\.pdf/);
  await page.getByLabel("Select all: Duplicates").check();
  await assertAccessible(page, "clutter");
  await press(page, "Put in the trash: 1 file, 1.5 kB");
  await becomes(() => names(page), ["film.mp4.part"]);
  assert.deepEqual(house.files(), ["film.mp4.part", "sorted/money/2026-03-14 Fernhill Energy invoice.pdf"]);
  assert.equal(fs.readdirSync(join(house.root, "share/Trash/files")).length, 1);
  await press(page, "Take back");
  await sees(page, "Duplicates");
  assert.deepEqual(house.files(), before);
});

test("a dry run moves nothing, and is withdrawn when the inbox or the settings change", async (t) => {
  const house = new House(t);
  house.run("pause");
  house.download("1.pdf", sample("invoice.pdf"));
  house.download("film.mp4.part", "");
  const page = await house.open("Files", "History");
  await sees(page, "1 file ready to file");
  for (const change of [
    () => house.run("config", "set", "filing.layout", "{year}"),
    () => house.download("2.txt", bill("Alder Mill")),
  ]) {
    await press(page, "Preview a dry run");
    await sees(page, "2026-03-14 Fernhill Energy invoice.pdf");
    await sees(page.locator(".tag"), "left alone");
    change();
    await sees(page, "Things have changed since the dry run");
    assert.equal(await page.getByText("Fernhill").count(), 0);
  }
  assert.deepEqual(house.files(), ["1.pdf", "2.txt", "film.mp4.part"]);
});
