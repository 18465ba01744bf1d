// Finding, seeing and opening papers.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { House, assertAccessible, becomes, bill, day, eventually, names, press, sample, sees, toTab } from "./house.js";

const HOSTILE = `<img src=x onerror=alert(1)> "quarterly" 'budget' & <script>alert(2)<\\script>.txt`;
const DRAWING = `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60" onload="alert(3)"><rect width="40" height="40"/></svg>`;

const row = (page, text) => page.locator(".paper", { hasText: text });
const pane = (page) => page.getByRole("complementary", { name: "The chosen file" });
const fact = (page, name) => pane(page).locator(`dt:text-is("${name}") + dd`).textContent();
const figures = (page) => page.locator("#view [role=status]").textContent();
const longerSide = (image) => image.evaluate((it) => Math.max(it.naturalWidth, it.naturalHeight));

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return fs.readFileSync(await download.path(), "utf8");
}

/** A PDF with one line on each page. */
function pdf(...lines) {
  const font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${lines.length} /Kids [${lines.map((_, index) => `${3 + 2 * index} 0 R`).join(" ")}] >>`,
    ...lines.flatMap((line, index) => {
      const stream = `BT /F 12 Tf 40 700 Td (${line}) Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources ${font} /Contents ${4 + 2 * index} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let [body, table] = ["%PDF-1.4\n", "0000000000 65535 f \n"];
  objects.forEach((object, index) => {
    table += `${`${body.length}`.padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  const size = objects.length + 1;
  return `${body}xref\n0 ${size}\n${table}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
}

test("a file is shown with its facts, and is opened", async (t) => {
  const house = new House(t);
  house.file({
    "1.pdf": sample("invoice.pdf"),
    "barn handbook.pdf": pdf(
      "The barn is opened at dawn, and the animals are counted before they go out to the field.",
      "The quokka is fed last of all, since it takes the longest and likes to have company.",
    ),
    "barn drawing.svg": DRAWING,
    "barn plan.md": sample("plan.md"),
  });
  const page = await house.open("Files");
  for (const name of ["Fernhill", "drawing"])
    await becomes(() => longerSide(row(page, name).locator("img")).then(Boolean), true);
  assert.equal(await longerSide(row(page, "Fernhill").locator("img")), 128);
  await toTab(page, "Due");
  await toTab(page, "All");
  await row(page, "Fernhill").locator("img").waitFor();

  await row(page, "Fernhill").click();
  await becomes(() => longerSide(page.getByAltText(/Page 1 of .*Fernhill/)), 1100);
  assert.deepEqual(await Promise.all(["Kind", "From", "Date", "Total"].map((name) => fact(page, name))), [
    "invoice",
    "Fernhill Energy",
    "14 Mar 2026",
    "£87.89",
  ]);
  await assertAccessible(page, "a preview");
  const path = join(house.inbox, "sorted/money/2026-03-14 Fernhill Energy invoice.pdf");
  await press(page, "Open");
  await becomes(house.opened, [path]);
  await page.locator(".papers:not([aria-busy])").waitFor();
  await press(page, "Show in folder");
  await becomes(house.opened, [path, dirname(path)]);

  await row(page, "drawing").click();
  await eventually("it is drawn", () => longerSide(page.getByAltText(/Page 1 of barn drawing/)));
  assert.equal(await page.locator("main svg").count(), 0);
  await row(page, "barn plan").click();
  await sees(page.getByRole("region", { name: "Its text" }), `${sample("plan.md")}`.match(/\w+ \w+ \w+/)[0]);

  await page.getByRole("searchbox").fill("quokka");
  await page.getByAltText("Page 2 of barn handbook.pdf").waitFor();
  await sees(page.locator("mark"), "quokka");
  await press(page, "Previous page");
  await page.getByAltText("Page 1 of barn handbook.pdf").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByAltText("Page 2 of barn handbook.pdf").waitFor();
  await page.locator("button:focus[aria-disabled=true]", { hasText: "Next page" }).waitFor();

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByRole("searchbox").fill("fernhill");
  await becomes(() => names(page), ["2026-03-14 Fernhill Energy invoice.pdf"]);
  assert.equal(await pane(page).isVisible(), false);
  await row(page, "Fernhill").click();
  await page.locator("button:focus", { hasText: "Close" }).waitFor();
  await page.getByAltText(/Page 1 of .*Fernhill/).waitFor();
  await assertAccessible(page, "a preview on a phone");
  await page.keyboard.press("Enter");
  await page.locator(".paper:focus").waitFor();
  assert.equal(await pane(page).isVisible(), false);
});

test("names and text are searched, the list is paged, and a hostile name is text", async (t) => {
  const house = new House(t);
  for (let note = 0; note < 50; note++) house.download(`walrus notes ${note}.txt`, `Note ${note} on the walrus`);
  house.file({
    "Café menü.md": sample("plan.md"),
    "無題.txt": sample("recipe.txt"),
    [HOSTILE]: "<b>Invoice</b>\nAmount due 5.00\nVAT 1.00\n<svg onload=alert(3)>",
  });
  const page = await house.open("Files");
  await becomes(async () => (await names(page)).length, 50);
  const first = await names(page);
  await press(page, "Next");
  await sees(page, "51 to 53");
  assert.equal(new Set([...first, ...(await names(page))]).size, 53);

  for (const [words, found] of [
    ["CAFE menu", /^Café menü.md$/],
    ["煮物", /^かぼちゃの煮物[^\n]*$/],
    ["walrus 17", /^walrus notes 17.txt$/],
  ]) {
    await page.getByRole("searchbox").fill(words);
    await eventually(`${words} finds one`, async () => found.test((await names(page)).join("\n")));
  }
  await page.getByRole("searchbox").fill('"quarterly" <img');
  await becomes(() => names(page), [HOSTILE]);
  await sees(pane(page), "<svg onload=alert(3)>");
  assert.equal(await page.locator("main img, main script, main b, main svg").count(), 0);
  await page.getByRole("searchbox").fill("%");
  await sees(page, "No file matches");

  await toTab(page, "History");
  const lines = page.locator("#ledger li");
  for (const shown of [25, 25]) {
    await becomes(() => lines.count(), shown);
    const top = await lines.first().textContent();
    await press(page, "Older");
    await eventually("the page is turned", async () => (await lines.first().textContent()) !== top);
  }
  assert.equal(await lines.count(), 3);
});

test("filters are kept in the address, and what they select is added up and saved", async (t) => {
  const house = new House(t);
  const alder = bill("Alder Mill", { date: "2025-03-01", total: "100.10", more: "Oat flour" });
  house.file({
    "1.txt": alder,
    "2.txt": alder,
    "3.txt": bill("Birch Farm", { date: "2025-06-01", total: "20.25" }),
    "4.txt": bill("Alder Mill", { date: "2024-03-01", total: "7.00" }),
    "5.md": sample("plan.md"),
  });
  const page = await house.open("Files");
  const choose = (name, option) => page.getByRole("combobox", { name }).selectOption(option);
  await choose("Kind", "invoice");
  await becomes(() => figures(page), "4 files · €127.35");
  await choose("Year", "2025");
  await becomes(() => figures(page), "3 files · €120.35");
  const [heading, ...lines] = (await saved(page, "Save as CSV")).trim().split(/\r?\n/);
  const cells = (name) => lines.map((line) => line.split(",")[heading.toLowerCase().split(",").indexOf(name)]);
  assert.deepEqual(
    [cells("party"), cells("total")],
    [
      ['"Alder Mill"', '"Birch Farm"'],
      ["100.10", "20.25"],
    ],
  );

  const folder = join(house.inbox, "sorted/money");
  await choose("Year", "");
  await choose("Party", "Alder Mill");
  await choose("Folder", folder);
  await becomes(() => figures(page), "2 files · €107.10");
  await page.getByRole("searchbox").fill("oat flour");
  await becomes(() => figures(page), "1 file · €100.10");
  const wanted = { kind: "invoice", party: "Alder Mill", folder, q: "oat flour" };
  assert.equal(new URL(page.url()).hash, `#files?${new URLSearchParams(wanted)}`);

  await page.reload();
  await becomes(() => names(page), ["2025-03-01 Alder Mill invoice.txt"]);
  const shown = await page.locator(".filters > *").evaluateAll((all) => all.map(({ value }) => value));
  assert.deepEqual(shown, ["oat flour", "invoice", "Alder Mill", "", folder]);
  await toTab(page, "All");
  await becomes(() => figures(page), "5 files");
  await page.goBack();
  await becomes(() => figures(page), "1 file · €100.10");
});

test("bills that are due are listed, saved as a calendar, and marked paid", async (t) => {
  const house = new House(t);
  house.file({
    "1.txt": bill("Alder Mill", { total: "152.40", due: day(5) }),
    "2.txt": bill("Birch Farm", { total: "10.00", date: day(-20), due: day(-3) }),
    "3.txt": bill("Cedar Gas", { date: day(-200), due: day(-180) }),
  });
  const page = await house.open("Files", "Due");
  await becomes(() => names(page), [`${day(-20)} Birch Farm invoice.txt`, `${day(0)} Alder Mill invoice.txt`]);
  assert.equal(await figures(page), "2 files · €162.40");
  await sees(row(page, "Birch Farm"), "Overdue since");
  await assertAccessible(page, "due");
  assert.match(await saved(page, "Save as calendar"), RegExp(`DTSTART;VALUE=DATE:${day(5).replaceAll("-", "")}`));

  await page.getByRole("button", { name: /^Mark paid: .*Birch/ }).click();
  await becomes(() => figures(page), "1 file · €152.40");
  await page.getByRole("link", { name: "Due 1" }).waitFor();
  assert.doesNotMatch(house.run("list", "--due"), /Birch Farm/);
  await press(page, "Take back");
  await becomes(() => figures(page), "2 files · €162.40");
});

test("facts are corrected one after another, and a party on all its papers", async (t) => {
  const house = new House(t);
  house.file({
    "1.txt": bill("Alder Mill", { total: "1.00" }),
    "2.txt": bill("Alder Mill", { date: day(-1), total: "2.00" }),
    "shed plan.md": sample("plan.md"),
  });
  const page = await house.open("Files");
  const dialog = page.getByRole("dialog");
  async function edit(label, value, also) {
    await page.locator(".papers:not([aria-busy])").waitFor();
    await press(page, "Edit facts");
    await dialog.getByLabel(label, { exact: true }).fill(value);
    await also?.();
    await press(dialog, "Save");
  }
  await row(page, "€1.00").click();
  await edit("Total", "a lot", () => assertAccessible(page, "editing facts"));
  await sees(dialog.getByRole("alert"), "a lot");
  await press(dialog, "Cancel");
  await edit("Total", "11.50");
  await becomes(() => fact(page, "Total"), "€11.50");
  await edit("Party", "Old Mill", async () => {
    assert.equal(await dialog.getByLabel("Total").inputValue(), "11.50");
    await dialog.getByLabel("On all papers of Alder Mill").check();
  });
  await becomes(() => row(page, "· Old Mill ·").count(), 2);
  assert.equal(await fact(page, "Total"), "€11.50");

  await row(page, "shed plan").click();
  await edit("Party", "Birch Farm");
  await becomes(() => fact(page, "From"), "Birch Farm");
});

test("a file that is moved or deleted by hand is not listed in its old place", async (t) => {
  const house = new House(t);
  const documents = join(house.root, "Documents");
  fs.mkdirSync(documents);
  house.file({ "1.txt": bill("Alder Mill"), "2.txt": bill("Birch Farm") });
  house.run("folders", "add", documents);
  const page = await house.open("Files");
  await becomes(() => figures(page), "2 files");
  const filed = (party) => join(house.inbox, `sorted/money/${day(0)} ${party} invoice.txt`);
  fs.renameSync(filed("Alder Mill"), join(documents, "mill.txt"));
  fs.rmSync(filed("Birch Farm"));
  // The owner comes back from the file manager.
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await becomes(() => names(page), ["mill.txt"]);
  await sees(pane(page), join(documents, "mill.txt"));
  await toTab(page, "History");
  await sees(page.locator("#ledger li", { hasText: "Birch Farm" }), /moved or deleted|no longer there/);
});
