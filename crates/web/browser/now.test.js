import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import {
  House,
  assertAccessible,
  becomes,
  bill,
  day,
  eventually,
  names,
  posts,
  sample,
  sees,
  slowDoubleClick,
} from "./house.js";

const counter = (page, name) => page.locator("dl div", { hasText: name }).locator(".figure");

test("a link signs one browser in, once", async (t) => {
  const house = new House(t);
  await house.start();
  const link = house.run("open", "--print");
  const stranger = await house.visit(link.split("#")[0]);
  await sees(stranger, "You are not signed in");
  await assertAccessible(stranger, "signed out");

  const page = await house.visit(link);
  await sees(page, "Nothing was filed in the last 24 hours.");
  assert.ok(!page.url().includes("code"));
  await page.reload();
  await sees(page, "Resting");
  await sees(await house.visit(link), "That link has been used");
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await sees(page, "You are not signed in");
});

test("a file is seen being filed, and the counters follow", async (t) => {
  const house = new House(t);
  const page = await house.open("Now");
  await page.getByRole("button", { name: "Pause", exact: true }).click();
  await page.getByRole("heading", { name: "Paused" }).waitFor();
  house.download("bill.txt", `Invoice\nInvoice date: ${new Date().toISOString().slice(0, 10)}\nAmount due 5.00`);
  house.download("a.md", sample("plan.md"));
  await sees(page, "2 files to file");
  await page.keyboard.press("Enter");
  await sees(page, "I filed 2 files in the last 24 hours (1 money, 1 work)");
  assert.equal(await counter(page, "Files filed").textContent(), "2");
  assert.equal(await counter(page, "Time saved").textContent(), "40 s");
  assert.equal(await counter(page, "Uploaded").textContent(), "0 bytes");
  for (const name of ["Tokens", "Model time", "Time per file"]) {
    await eventually(`${name} has a figure`, async () => parseFloat(await counter(page, name).textContent()) > 0);
  }
  await page.locator("#looks", { hasText: "1" }).waitFor();
  await sees(page, /nisse \d+%/);
});

test("what has wanted a look for days is still told of, and a double click on Resume does not pause", async (t) => {
  const house = new House(t);
  house.download("1.txt", bill("Alder Mill", { date: day(-3) }));
  house.runDaysAgo(3, "tidy", house.inbox);
  house.run("pause");
  const page = await house.open("Now");
  await sees(page, "Nothing was filed in the last 24 hours.");
  await page.locator("#looks", { hasText: "1" }).waitFor();
  assert.match(await page.locator(".digest p").last().textContent(), /^1 .*wants a look/);

  const sent = posts(page);
  await slowDoubleClick(page.getByRole("button", { name: "Resume" }), () => sees(page, "Pause for an hour"));
  await page.getByRole("link", { name: "Have a look" }).click();
  await becomes(() => names(page), [`${day(-3)} Alder Mill invoice.txt`]);
  assert.deepEqual(sent, ["/api/resume"]);
  assert.equal(house.status().paused, false);
});

test("a key press makes it yield, and the page says so", async (t) => {
  const house = new House(t);
  const press = () => execFileSync("xdotool", ["key", "shift"]);
  house.run("config", "set", "gate.idle_seconds", "4");
  const page = await house.open("Now");
  for (let scan = 0; scan < 80; scan++)
    house.download(`scan${scan}.png`, Buffer.concat([sample("receipt.png"), Buffer.from(`${scan}`)]));
  await sees(page, "Working while you’re away");
  await sees(page, /In hand: scan\d+\.png/);
  press();
  await sees(page, "Waiting for you to stop typing");
  await counter(page, "Gave the machine back").getByText("1 time", { exact: true }).waitFor();
  await sees(page, "Working while you’re away");
});

test("when the daemon goes away the page says so, and it reconnects", async (t) => {
  const house = new House(t);
  const page = await house.open("Now");
  await sees(page, "Resting");
  await house.stop();
  await sees(page.getByRole("alert"), "nisse is not answering");
  house.download("1.pdf", sample("invoice.pdf"));
  house.run("tidy", house.inbox);
  await house.start();
  await sees(page, "I filed 1 file");
  assert.equal(await page.getByRole("alert").textContent(), "");
});
