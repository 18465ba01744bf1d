import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { House, assertAccessible, becomes, bill, names, press, sees } from "./house.js";

const enter = (page, label, value) =>
  page
    .getByLabel(label, { exact: true })
    .fill(value)
    .then(() => page.keyboard.press("Enter"));
const list = (house, key) => JSON.parse(house.run("config", "get", key));
const field = (page, label) => page.locator(".field", { has: page.getByLabel(label, { exact: true }) });

test("settings are saved, a list at once, and a wrong one is refused in place", async (t) => {
  const house = new House(t);
  const page = await house.open("Settings");
  await enter(page, "Highest CPU temperature", "900");
  await sees(page, "must be from 20 to 200");
  for (const title of ['bank, "savings"', "diary"]) {
    await enter(page, "Excluded titles", title);
    await page.getByRole("button", { name: `Remove ${title}` }).waitFor();
  }
  assert.equal(await page.locator(":focus").getAttribute("id"), "privacy.excluded_titles");
  assert.deepEqual(list(house, "privacy.excluded_titles"), ['bank, "savings"', "diary"]);
  await press(page, "Remove diary");
  await becomes(() => list(house, "privacy.excluded_titles"), ['bank, "savings"']);
  await enter(page, "Excluded sites", "bank.example");
  await becomes(() => list(house, "privacy.excluded_sites"), ["bank.example"]);
  house.run("config", "set", "model.vision_name", "seer");
  await becomes(() => page.getByLabel("Vision model").inputValue(), "seer");

  await page.getByRole("group", { name: "upkeep" }).getByRole("button", { name: "Take out" }).click();
  await sees(page.getByRole("listitem"), "Out of service");
});

test("a first inbox joins Downloads, a folder must be there, and the doctor follows", async (t) => {
  const house = new House(t);
  house.env.HOME = house.root;
  const [scans, documents, nowhere] = ["Scans", "Documents", "no/where"].map((name) => join(house.root, name));
  [scans, documents].forEach((folder) => fs.mkdirSync(folder));
  fs.writeFileSync(join(documents, "mill.txt"), bill("Alder Mill"));
  const page = await house.open("Settings");
  const doctor = page.locator(".group", { hasText: "What works on this machine" });
  await sees(doctor, "loads and runs");

  const before = house.run("config", "get");
  for (const label of ["Inboxes", "File into", "Folders"]) {
    await enter(page, label, nowhere);
    await sees(field(page, label), /Not saved\. .*\/no\b/);
  }
  await enter(page, "Folders", "/usr/share");
  await sees(field(page, "Folders"), "is the system's");
  assert.equal(house.run("config", "get"), before);

  await enter(page, "Inboxes", scans);
  await sees(page, "Saved: Inboxes");
  assert.deepEqual(list(house, "filing.inboxes"), [house.inbox, scans]);
  await sees(doctor, scans);

  await enter(page, "Folders", "~/Documents");
  await sees(page, "Saved: Folders");
  await assertAccessible(page, "lists");
  await page.getByRole("link", { name: "Files" }).click();
  await becomes(() => names(page), ["mill.txt"]);
  await page.getByRole("link", { name: "Settings" }).click();
  await press(page, `Remove ${documents}`);
  await becomes(() => house.json("list"), []);
});

test("a category is added, renamed and removed, and never overwrites another", async (t) => {
  const house = new House(t);
  const page = await house.open("Settings");
  const [dialog, before] = [page.getByRole("dialog"), house.json("categories")];
  await press(page, "Add a category");
  await page.getByLabel("What belongs in it").fill("cooking");
  await enter(page, "Name", "money");
  await sees(dialog, "There is a category money already");
  await assertAccessible(page, "a new category");
  await page.getByLabel("Its own folder").fill(join(house.root, "{colour}"));
  await page.getByLabel("What its files are called").fill("{title}");
  await enter(page, "Name", "recipes");
  await sees(dialog.getByRole("alert"), "colour");
  assert.deepEqual(house.json("categories"), before);

  await enter(page, "Its own folder", "");
  await press(page, "Edit recipes");
  await enter(page, "Name", "cooking");
  await press(page, "Remove cooking");
  await press(dialog, "Remove");
  await sees(page, "Removed cooking.");
  assert.deepEqual(house.json("categories"), before);
});
