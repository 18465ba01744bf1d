// A real daemon in a scratch home, and a real Chromium on its page. Run inside `scripts/desktop x11`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import AxeBuilder from "@axe-core/playwright";
import { Validator } from "@cfworker/json-schema";
import { chromium } from "playwright-core";

const ROOT = join(import.meta.dirname, "../../..");
const NISSE = process.env.NISSE ?? join(ROOT, "target/debug/nisse");
const API = JSON.parse(fs.readFileSync(join(ROOT, "docs/openapi.json")));
const OPEN_GATE =
  "idle_seconds = 0\nmax_other_cores = 9999\nrequire_mains = false\nmax_celsius = 200\nrespect_inhibitors = false";

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

export const sample = (name) => fs.readFileSync(join(ROOT, "crates/nisse/demo", name));

/** The day so many days from now, written like 2026-03-14. */
export const day = (days) => new Date(Date.now() + days * 86_400_000).toLocaleDateString("sv");

/** An invoice that is recent enough to want a look. */
export const bill = (party, { total = "5.00", date = day(0), due, more = "" } = {}) =>
  `${party} Ltd\nInvoice\nInvoice date: ${date}\n${due ? `Due date: ${due}\n` : ""}Amount due €${total}\n${more}`;

/** The deadline only ends a test that has failed. */
export async function eventually(what, look) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`gave up waiting until ${what}`);
}

/** Waits until `look` gives what is expected, and shows the difference if it never does. */
export async function becomes(look, expected) {
  let last;
  await eventually("it is as expected", async () => isDeepStrictEqual((last = await look()), expected)).catch(
    (error) => {
      assert.deepEqual(last, expected);
      throw error;
    },
  );
}

/** Every request of the page must be in the published API, and every answer must fit it. */
async function check(response, faults) {
  const [{ origin, pathname }, method] = [new URL(response.url()), response.request().method().toLowerCase()];
  if (!origin.startsWith("http://127.0.0.1:")) faults.push(`a request to ${origin}`);
  if (!pathname.startsWith("/api/")) return response.ok() || faults.push(`${pathname} is missing`);
  const operation = API.paths[pathname]?.[method];
  if (!operation) return faults.push(`${method} ${pathname} is not documented`);
  const schema = operation.responses[200].content["application/json"]?.schema;
  const answer = schema && response.ok() ? await response.json().catch(() => undefined) : undefined;
  if (answer === undefined) return;
  const { errors } = new Validator(structuredClone({ ...schema, components: API.components }), "2020-12").validate(
    answer,
  );
  faults.push(...errors.map(({ error, instanceLocation }) => `${pathname} ${instanceLocation}: ${error}`));
}

export class House {
  faults = [];
  /** More of nisse's environment. */
  env = {};
  #contexts = [];
  #demoPid;

  constructor(t) {
    this.root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "nisse-browser-")));
    [this.home, this.inbox] = [join(this.root, "home"), join(this.root, "Downloads")];
    [this.home, this.inbox].forEach((folder) => fs.mkdirSync(folder));
    const settings = `[gate]\n${OPEN_GATE}\n[embedding]\nfolder = ${JSON.stringify(process.env.NISSE_TEST_MODEL)}\n`;
    fs.writeFileSync(join(this.home, "config.toml"), settings);
    fs.mkdirSync(join(this.root, "bin"));
    fs.writeFileSync(join(this.root, "opened"), "");
    fs.writeFileSync(join(this.root, "bin/xdg-open"), `#!/bin/sh\necho "$1" >>'${this.root}/opened'\n`, {
      mode: 0o755,
    });
    t.after(async () => {
      await Promise.all(this.#contexts.map((context) => context.close()));
      await this.stop();
      if (this.#demoPid) process.kill(this.#demoPid);
      fs.rmSync(this.root, { recursive: true, maxRetries: 5 });
      assert.deepEqual(this.faults, []);
    });
  }

  get #options() {
    return {
      env: {
        ...process.env,
        NISSE_HOME: this.home,
        TMPDIR: this.root,
        XDG_DATA_HOME: join(this.root, "share"),
        PATH: `${join(this.root, "bin")}:${process.env.PATH}`,
        ...this.env,
      },
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
    };
  }

  run = (...words) => execFileSync(NISSE, words, this.#options).trim();
  example = (name, ...words) => execFileSync(join(ROOT, "target/debug/examples", name), words, this.#options);
  json = (...words) =>
    this.run(...words, "--json")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  /** Runs a command as if it were some days ago. */
  runDaysAgo = (days, ...words) => execFileSync("faketime", ["-f", `-${days}d`, NISSE, ...words], this.#options);
  /** What the desktop has been asked to open. */
  opened = () => fs.readFileSync(join(this.root, "opened"), "utf8").split("\n").filter(Boolean);
  status = () => this.json("status")[0];
  files = () =>
    fs
      .readdirSync(this.inbox, { recursive: true })
      .filter((name) => fs.statSync(join(this.inbox, name)).isFile())
      .sort();

  download(name, content) {
    fs.writeFileSync(join(this.root, "draft"), content);
    fs.utimesSync(join(this.root, "draft"), 1e9, 1e9);
    fs.renameSync(join(this.root, "draft"), join(this.inbox, name));
  }

  /** Downloads these files, by their names, and files them as one run. */
  file(files) {
    Object.entries(files).forEach(([name, content]) => this.download(name, content));
    this.run("tidy", this.inbox);
  }

  async start() {
    if (!this.port) {
      const probe = createServer().listen(0, "127.0.0.1");
      await once(probe, "listening");
      this.port = probe.address().port;
      await probe[Symbol.asyncDispose]();
    }
    const words = ["run", "--inbox", this.inbox, "--listen", `127.0.0.1:${this.port}`];
    this.daemon = spawn(NISSE, words, { ...this.#options, stdio: "ignore" });
    await eventually("the daemon runs", () => this.status().running);
  }

  async stop() {
    if (this.daemon?.kill("SIGKILL")) await once(this.daemon, "exit");
  }

  /** A browser that has never been here before. */
  async visit(url, options = {}) {
    const context = await browser.newContext(options);
    this.#contexts.push(context);
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.faults.push(`${error}`));
    page.on("dialog", () => this.faults.push("a script opened a dialog"));
    page.on(
      "console",
      (message) => /Content Security Policy|Trusted/.test(message.text()) && this.faults.push(message.text()),
    );
    page.on("response", (response) => check(response, this.faults));
    await page.goto(url);
    return page;
  }

  /** Runs the demo, and opens the page of its daemon. */
  async demo(options) {
    const page = await this.visit(this.run("demo").split("\n").at(-1), options);
    await sees(page, "This is a demo");
    this.#demoPid = await page.evaluate(async () => {
      const headers = { Authorization: `Bearer ${localStorage.getItem("nisse-session")}` };
      return (await (await fetch("/api/status", { headers })).json()).pid;
    });
    return page;
  }

  /** Starts the daemon, signs in, and goes to a view, and to one of its tabs. */
  async open(view, tab) {
    await this.start();
    const page = await this.visit(this.run("open", "--print"));
    await page.getByRole("link", { name: view }).click();
    if (tab) await toTab(page, tab);
    return page;
  }
}

export const sees = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor();

export async function toTab(page, name) {
  const link = page.getByRole("navigation", { name: "Files" }).getByRole("link", { name });
  await link.click();
  await link.and(page.locator("[aria-current]")).waitFor();
}

export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

/** The names of the files that are listed. */
export const names = (page) => page.locator(".papers h3").allTextContents();

/** The routes that the page posts to from now on. */
export function posts(page) {
  const routes = [];
  page.on("request", (request) => request.method() === "POST" && routes.push(new URL(request.url()).pathname));
  return routes;
}

/** A double click whose second click comes when the first has had its effect, and meets whatever is there by then. */
export async function slowDoubleClick(button, effect) {
  const { mouse } = button.page();
  await button.click();
  await effect();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

export async function assertAccessible(page, where) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  assert.deepEqual(
    violations.map(({ id, impact, nodes }) => `${where}: ${id} (${impact}) at ${nodes[0].html}`),
    [],
  );
  const [content, window] = await page.evaluate(() => [document.documentElement.scrollWidth, innerWidth]);
  assert.ok(content <= window, `${where} is wider than the window`);
}
