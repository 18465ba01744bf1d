import assert from "node:assert/strict";
import { test } from "node:test";
import { House, assertAccessible, sample, sees } from "./house.js";

const HOSTILE = `<img src=x onerror=alert(1)> "quarterly" 'budget' & <script>alert(2)<\\script>.txt`;

test("one key each accepts, corrects, renames and undoes", async (t) => {
  const house = new House(t);
  ["Alder Mill", "Birch Farm", "Cedar Gas"].forEach((party, index) => {
    const today = new Date().toISOString().slice(0, 10);
    house.download(`${index}.txt`, `${party} Ltd\nInvoice\nInvoice date: ${today}\nAmount due 5.00`);
    house.run("tidy", house.inbox);
  });
  const page = await house.open("Files");
  const looks = page.locator("#looks-list");
  const focusOn = (text) => looks.locator("li:focus", { hasText: text }).waitFor();
  await focusOn("was 2.txt");
  await page.keyboard.press("a");
  await focusOn("was 1.txt");

  await page.keyboard.press("ArrowDown");
  await focusOn(/Alder Mill invoice\.txt.*was 0\.txt/);
  await page.keyboard.press("r");
  await page.getByLabel("New name").fill("../up");
  await page.keyboard.press("Enter");
  await sees(page.getByRole("dialog"), "has no slash");
  await assertAccessible(page, "renaming");
  await page.getByLabel("New name").fill("Power v1.2");
  await page.keyboard.press("Enter");
  await focusOn("Power v1.2.txt");

  await page.keyboard.press("c");
  await sees(page, "Where does it belong?");
  await assertAccessible(page, "correcting");
  await page.keyboard.press(await page.locator("button[value=work] kbd").textContent());
  await focusOn("was 1.txt");
  await page.keyboard.press("u");
  await sees(looks, "Nothing wants a look");
  await sees(page.locator("#ledger"), "put back");

  assert.deepEqual(
    house.files().filter((name) => !name.includes("Cedar")),
    ["1.txt", "sorted/work/Power v1.2.txt"],
  );
  assert.equal(house.json("categories").find(({ name }) => name === "work").lessons, 1);
  house.run("undo", "--all");
  assert.deepEqual(house.files(), ["0.txt", "1.txt", "2.txt"]);
});

test("the ledger is searched and paged, and a hostile name is text", async (t) => {
  const house = new House(t);
  for (let note = 0; note < 30; note++) house.download(`walrus notes ${note}.txt`, `Note ${note} on the walrus`);
  house.download("Café menü.md", sample("plan.md"));
  house.download("無題.txt", sample("recipe.txt"));
  house.download(HOSTILE, "<b>Invoice</b>\nAmount due 5.00\nVAT 1.00\n<svg onload=alert(3)>");
  house.run("tidy", house.inbox);
  const page = await house.open("Files");
  const rows = page.locator("#ledger li");
  const shows = (number) =>
    page.waitForFunction((wanted) => document.querySelectorAll("#ledger li").length === wanted, number);
  await shows(25);
  await page.getByRole("button", { name: "Older" }).last().click();
  await shows(8);

  for (const [words, found] of [
    ["CAFE menu", "Café menü.md"],
    ["煮物", "かぼちゃの煮物"],
    ["walrus 17", "notes 17"],
    ['"quarterly" <img', HOSTILE],
  ]) {
    await page.getByLabel("Search the ledger").fill(words);
    await sees(rows, found);
    await shows(1);
  }
  assert.equal(await page.locator("main img, main script, main b, main svg").count(), 0);
  await page.getByLabel("Search the ledger").fill("%");
  await sees(page, "No file matches");
});

test("a dry run moves nothing", async (t) => {
  const house = new House(t);
  house.run("pause");
  house.download("1.pdf", sample("invoice.pdf"));
  house.download("film.mp4.part", "");
  const page = await house.open("Files");
  await sees(page, "1 file ready to file");
  await page.getByRole("button", { name: "Preview a dry run" }).click();
  await sees(page, "2026-03-14 Fernhill Energy invoice.pdf");
  await sees(page, "left alone");
  assert.deepEqual(house.files(), ["1.pdf", "film.mp4.part"]);
});
