import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { House, assertAccessible, eventually, sees } from "./house.js";

const SAID = "the <b>quokka</b> went home";
const SECONDS = 120;

const ffmpeg = (source, ...rest) =>
  execFileSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", source, "-t", `${SECONDS}`, ...rest]);

/** A muted segment on two monitors, and one whose media is gone, each with a transcript. */
function record(house) {
  const folder = join(house.home, "data/captures/20260314/desk", "093000_120");
  fs.mkdirSync(folder, { recursive: true });
  ffmpeg("sine=440:r=16000", join(folder, "mic_audio.flac"));
  ffmpeg("sine=660:r=16000", join(folder, "sys_audio.flac"));
  ffmpeg("testsrc=s=320x180:r=1", "-c:v", "libvpx", "-g", "30", join(folder, "left_DP-1_screen.webm"));
  ffmpeg("testsrc=s=240x180:r=1", "-c:v", "libvpx", "-g", "30", join(folder, "right_DP-2_screen.webm"));
  const removed = join(folder, "../110000_120");
  fs.cpSync(folder, removed, { recursive: true });
  house.example("said", "20260314/desk/110000_120", "5000", "microphone", "a wombat came by");
  fs.rmSync(removed, { recursive: true });
  house.example("said", "20260314/desk/093000_120", "42500", "speakers", SAID);
  house.example("said", "20260314/desk/093000_120", "80000", "microphone", "then we can lock the barn");
  return folder;
}

const tracks = (page) =>
  page.$$eval("audio, video", (all) =>
    all.map(({ currentTime, paused, videoWidth, played }) => ({
      time: currentTime,
      paused,
      width: videoWidth,
      from: played.length ? played.start(0) : null,
    })),
  );

test("a hit on speech is played from where it was said, and its segment is forgotten whole", async (t) => {
  const house = new House(t);
  const folder = record(house);
  const page = await house.open("Day");
  await page.getByRole("searchbox").fill("quokka");
  await page.getByRole("button", { name: /^Play from/ }).press("Enter");
  const player = page.getByRole("dialog");
  const playing = await eventually("all three play", async () => {
    const all = await tracks(page);
    return all.length === 3 && all.every(({ time, paused }) => time > 43 && !paused) && all;
  });
  assert.ok(playing.every(({ from }) => from >= 42) && playing[0].from < 43, JSON.stringify(playing));

  await page.keyboard.press("Space");
  await player.getByRole("button", { name: "Play", exact: true }).waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  await eventually("the other monitor is at the same second", async () => {
    const all = await tracks(page);
    return all[2].width === 240 && all.every(({ time, paused }) => time === 1 && paused);
  });
  await player.getByRole("button", { name: "Play from 1:20" }).click();
  await eventually("it plays on", async () => (await tracks(page)).every(({ time, paused }) => time > 80 && !paused));
  await player.getByRole("slider").fill(`${SECONDS - 1}`);
  await sees(player, "2:00 of 2:00");
  await player.getByRole("button", { name: "Play", exact: true }).waitFor();
  await page.keyboard.press("Escape");
  await eventually("nothing plays", async () => (await tracks(page)).length === 0);

  await page.getByRole("link", { name: "Show in its day" }).click();
  await sees(page.locator("li[aria-current]"), SAID);
  await sees(page, "09:30–09:32, 2 min in 1 segment");
  await sees(page, "media removed");
  for (const [colorScheme, width] of [
    ["light", 1280],
    ["dark", 360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await assertAccessible(page, `a day of speech, ${colorScheme}`);
    await page.getByRole("listitem").filter({ hasText: SAID }).getByRole("button").click();
    await player.getByRole("button", { name: "Pause" }).click();
    await assertAccessible(page, `the player, ${colorScheme}`);
    assert.equal(await page.locator("b").count(), 0);
    await page.keyboard.press("Escape");
  }
  await page.getByRole("searchbox").fill("wombat");
  await page
    .getByRole("button", { name: /^Play from/ })
    .first()
    .click();
  await sees(player, "sound and video have been removed");
  await page.keyboard.press("Escape");
  await page.getByRole("searchbox").fill("");

  await page.getByLabel("From", { exact: true }).fill("09:31");
  await page.getByLabel("to", { exact: true }).fill("09:31");
  await page.getByRole("button", { name: "Forget this range" }).click();
  await sees(page.getByRole("dialog"), /1 segment of capture whole.*2 transcribed passages/);
  await page.getByRole("button", { name: "Forget", exact: true }).click();
  await page.getByText(SAID).first().waitFor({ state: "hidden" });
  await sees(page, "Forgot");
  assert.ok(!fs.existsSync(folder));
});

test("capture's switch says what it saves, Now says what it is doing, and what it recorded plays", async (t) => {
  const house = new House(t);
  house.run("config", "set", "capture.audio", "false");
  const page = await house.open("Settings");
  await page.getByRole("switch", { name: /audio while the screen is locked/i }).check();
  await eventually("it is saved", () => house.run("config", "get", "capture.audio_while_locked") === "true");
  await sees(page, /redacted/);
  await page.getByRole("switch", { name: "Capture", exact: true }).check();
  await page.getByRole("link", { name: "Now" }).click();
  await sees(page.getByRole("status").filter({ hasText: "Capture" }), /Capture is on. Recording the screen/);
  await assertAccessible(page, "now, with capture");
  const open = () => Date.now() - Date.parse(house.status().capture.since);
  await eventually("some seconds are recorded", () => open() > 6000);
  await page.getByRole("button", { name: "Pause", exact: true }).click();
  await sees(page, "Capture is paused");

  const captures = join(house.home, "data/captures");
  const day = fs.readdirSync(captures).sort().at(-1);
  await page.evaluate((hash) => (location.hash = hash), day.replace(/(....)(..)(..)/, "day/$1-$2-$3"));
  await page.locator(".recordings summary").last().click();
  await page.locator(".recordings button").last().click();
  await eventually("it plays", async () => (await tracks(page)).some(({ time, width }) => time > 1 && width > 0));
});
