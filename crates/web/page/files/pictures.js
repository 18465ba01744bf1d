// Pictures of files, which the daemon draws. They are fetched one at a time, and kept only while the page is open.

import { fetchFile } from "../api.js";
import { Refusal } from "../session.js";

/** @import { Paper } from "./actions.js" */

const MOST_KEPT = 600;
const THUMBNAIL_SIDE = 128;
const DRAWN = /\.(pdf|png|jpe?g|jfif|gif|webp|tiff?|bmp|hei[cf]|avif|svg|mp4|m4v|mkv|webm|mov|avi)$/i;

/** @type {Map<string, Promise<string | null>>} */
const kept = new Map();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Whether it is worth asking for a picture.
 * @param {Paper} paper
 * @returns {boolean}
 */
export const mayHavePicture = ({ path, kind }) => kind !== "secret" && DRAWN.test(path);

/**
 * What tells one state of a file from another.
 * @param {Paper} paper
 * @returns {string}
 */
export const version = ({ id, bytes }) => `${id}:${bytes}`;

/**
 * @param {string} file Its version.
 * @param {number} side
 * @param {number} page
 * @returns {Promise<string | null>} The picture's address, if there is one.
 */
export function picture(file, side, page) {
  const key = `${file}:${side}:${page}`;
  /** @param {unknown} why */
  const none = (why) => {
    // A daemon that was away may have the picture when it is back.
    if (!(why instanceof Refusal && why.status === 404)) kept.delete(key);
    return null;
  };
  const fetched =
    kept.get(key) ??
    fetchFile("/api/papers/picture", { id: parseInt(file), side, page }).then(URL.createObjectURL, none);
  kept.delete(key);
  kept.set(key, fetched);
  for (const [old, address] of [...kept].slice(0, -MOST_KEPT)) {
    kept.delete(old);
    void address.then((url) => url && URL.revokeObjectURL(url));
  }
  return fetched;
}

/** @param {HTMLImageElement} image */
async function fill(image) {
  const url = await picture(image.dataset.file ?? "", THUMBNAIL_SIDE, 1);
  if (url) [image.src, image.hidden] = [url, false];
}

const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    watcher.unobserve(target);
    const image = target.querySelector("img");
    // A row may have left the list before its turn comes.
    if (image) queue = queue.then(() => (image.isConnected ? fill(image) : undefined));
  }
});

/**
 * Fills each thumbnail in a list, once it is in view.
 * @param {HTMLElement} list
 */
export function showThumbnails(list) {
  watcher.disconnect();
  for (const image of list.querySelectorAll("img")) {
    if (kept.has(`${image.dataset.file}:${THUMBNAIL_SIDE}:1`)) void fill(image);
    else if (image.parentElement) watcher.observe(image.parentElement);
  }
}
