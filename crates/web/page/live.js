// Listens to the daemon while the page is in view, and finds it again when it has been away.

import { Refusal, doubt, send } from "./session.js";

/** @import { Schemas } from "./api.js" */

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
/** A beat comes every second, so this long a silence means that the daemon is stuck. */
const SILENCE_MS = 8000;

/**
 * @param {(beat: Schemas["Beat"]) => void} onBeat
 * @param {(why: unknown) => void} onLost
 * @returns {Promise<void>} When the session is no longer accepted.
 */
export async function listen(onBeat, onLost) {
  let retry = FIRST_RETRY_MS;
  for (;;) {
    while (document.hidden) {
      await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
    }
    const why = await hear((beat) => {
      retry = FIRST_RETRY_MS;
      onBeat(beat);
    }).catch((error) => error);
    if (why instanceof Refusal && why.status === 401) return;
    if (document.hidden) continue;
    onLost(why);
    const waiting = new AbortController();
    await new Promise((waited) => {
      setTimeout(waited, retry);
      addEventListener("focus", waited, { signal: waiting.signal });
    });
    waiting.abort();
    retry = Math.min(retry * 1.5, LONGEST_RETRY_MS);
  }
}

/**
 * `EventSource` cannot send a token, so the stream is read here.
 * @param {(beat: Schemas["Beat"]) => void} onBeat
 * @returns {Promise<void>}
 */
async function hear(onBeat) {
  const stop = new AbortController();
  document.addEventListener("visibilitychange", () => stop.abort(), { signal: stop.signal });
  let silence = setTimeout(() => stop.abort(), SILENCE_MS);
  try {
    const { body } = await send("/api/events", { signal: stop.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
      clearTimeout(silence);
      silence = setTimeout(() => stop.abort(), SILENCE_MS);
      const lines = (rest + piece.value).split("\n");
      rest = lines.pop() ?? "";
      lines.filter((line) => line.startsWith("data:")).forEach((line) => onBeat(JSON.parse(line.slice(5))));
    }
  } finally {
    clearTimeout(silence);
    stop.abort();
    doubt();
  }
}
