// A segment's sound files and one monitor's video, played in step. They all begin together, and may end apart.

import { send } from "../session.js";
import { h } from "./dom.js";

/** Seconds that a track may be from the leading one. Setting a time is audible, so it is not done for less. */
const DRIFT = 0.3;

/**
 * @typedef {object} Tracks
 * @property {HTMLElement[]} elements
 * @property {() => {time: number, length: number, playing: boolean}} state
 * @property {(time: number) => void} seek
 * @property {(wanted: boolean) => void} play
 * @property {(name: string) => Promise<void>} show Changes the monitor.
 * @property {() => Promise<unknown>} load Gives the first failure, if any. The other tracks can still be played.
 * @property {() => void} close
 */

/**
 * @param {number} segment
 * @param {{audio: string[], video: string[]}} files
 * @param {() => void} changed
 * @returns {Tracks}
 */
export function tracks(segment, { audio, video }, changed) {
  const sounds = audio.map(() => h("audio"));
  const screen = video.length ? h("video", { "aria-label": "The screen", playsinline: true }) : null;
  const all = screen ? [...sounds, screen] : sounds;
  /** @type {Map<HTMLMediaElement, AbortController>} */
  const loading = new Map();
  let [time, playing] = [0, false];

  const ready = () => all.filter((track) => track.readyState > 0);
  const length = () => Math.max(0, ...ready().map(({ duration }) => (Number.isFinite(duration) ? duration : 0)));
  /** The sound leads for as long as it lasts. */
  const leader = () => ready().find((track) => time < track.duration && !track.ended);

  /** @param {number} slack */
  function align(slack) {
    for (const track of ready()) {
      const place = Math.min(time, track.duration);
      if (Math.abs(track.currentTime - place) > slack) track.currentTime = place;
      if (!playing || time >= track.duration || track.ended) track.pause();
      // A browser that wants a click first leaves the button at Play.
      else if (track.paused) track.play().catch((error) => error.name === "NotAllowedError" && play(false));
    }
    changed();
  }

  /** @param {boolean} wanted */
  function play(wanted) {
    if (wanted && time >= length()) ((time = 0), align(0));
    playing = wanted;
    align(DRIFT);
  }

  for (const track of all) {
    track.addEventListener("timeupdate", () => {
      if (playing && track === leader() && !track.seeking) ((time = track.currentTime), align(DRIFT));
    });
    track.addEventListener("ended", () => {
      if (!leader() && playing) [time, playing] = [length(), false];
      align(Infinity);
    });
  }

  /**
   * @param {HTMLMediaElement} track
   * @param {string} name
   * @returns {Promise<void>}
   */
  async function fill(track, name) {
    loading.get(track)?.abort();
    const stop = new AbortController();
    loading.set(track, stop);
    try {
      const query = new URLSearchParams({ segment: `${segment}`, name });
      const blob = await (await send(`/api/media?${query}`, { signal: stop.signal })).blob();
      stop.signal.throwIfAborted();
      URL.revokeObjectURL(track.src);
      track.src = URL.createObjectURL(blob);
      await new Promise((loaded, failed) => {
        track.onloadedmetadata = loaded;
        track.onerror = () => failed(new Error(`this browser cannot play ${name}`));
        stop.signal.onabort = loaded;
      });
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    }
  }

  return {
    elements: all,
    state: () => ({ time, length: length(), playing }),
    seek: (to) => ((time = Math.max(0, Math.min(to, length()))), align(0)),
    play,
    show: async (name) => void (screen && (await fill(screen, name), align(DRIFT))),
    load: async () => {
      const fills = await Promise.allSettled(all.map((track, index) => fill(track, audio[index] ?? video[0])));
      return fills.find((fill) => fill.status === "rejected")?.reason;
    },
    close() {
      playing = false;
      loading.forEach((stop) => stop.abort());
      for (const track of all) (URL.revokeObjectURL(track.src), track.removeAttribute("src"), track.load());
    },
  };
}
