import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { House, eventually, sees } from "./house.js";

const storedToken = (page) => page.evaluate(() => localStorage.getItem("nisse-session"));
const statusWith = async (house, token) =>
  (await fetch(`http://127.0.0.1:${house.port}/api/status`, { headers: { Authorization: `Bearer ${token}` } })).status;

test("whoever takes the port is sent no token, and what the browser stored dies with the daemon", async (t) => {
  const house = new House(t);
  const page = await house.open("Now");
  await sees(page, "Resting");
  const token = await storedToken(page);
  assert.equal(await statusWith(house, token), 200);
  await house.stop();
  await sees(page, "nisse is not answering");

  const heard = [];
  const impostor = createServer((request, response) => {
    heard.push([request.url, request.headers.authorization]);
    response.setHeader("Connection", "close").end(JSON.stringify({ run: "0", proof: "0" }));
  }).listen(house.port, "127.0.0.1");
  await once(impostor, "listening");
  await eventually("the page has tried twice", () => heard.length >= 2);
  await impostor[Symbol.asyncDispose]();
  assert.deepEqual(new Set(heard.flat()), new Set(["/api/sessions/proof", undefined]));

  await house.start();
  await eventually("the page has a new token", async () => (await storedToken(page)) !== token);
  assert.deepEqual([await statusWith(house, token), await statusWith(house, await storedToken(page))], [401, 200]);
});

test("signing out ends the session on the server, and in every tab", async (t) => {
  const house = new House(t);
  const page = await house.open("Settings");
  const other = await page.context().newPage();
  await other.goto(`http://127.0.0.1:${house.port}/`);
  await sees(other, "Resting");
  const token = await storedToken(page);
  await page.getByRole("button", { name: "Sign out" }).click();
  for (const tab of [page, other]) await sees(tab, "You are not signed in");
  assert.equal(await statusWith(house, token), 401);
});
