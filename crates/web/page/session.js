// The session: a token that is good for one run of the daemon, and a key with which a later run must prove itself.

const STORED = "nisse-session";

/** @import { Schemas } from "./api.js" */

/** @type {string | null} */
let token = localStorage.getItem(STORED);
/**
 * It is never stored: whoever takes the port could serve a page that reads the storage.
 * @type {Schemas["SessionKey"] | undefined}
 */
let secret;
/**
 * Settles when whoever has the port is known to be nisse. Undefined while that is in doubt.
 * @type {Promise<void> | undefined}
 */
let proven = Promise.resolve();

/** The daemon answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @param {string | null} [bearer]
 * @returns {Promise<Response>}
 */
async function request(url, options, bearer) {
  const headers = { "Content-Type": "application/json", ...(bearer && { Authorization: `Bearer ${bearer}` }) };
  const response = await fetch(url, { ...options, headers }).catch(() => {
    doubt();
    throw new Error("nisse is not answering");
  });
  if (!response.ok) throw new Refusal(response.status, (await response.json()).error);
  return response;
}

/**
 * @param {object} body
 * @returns {RequestInit}
 */
const posting = (body) => ({ method: "POST", body: JSON.stringify(body) });

/**
 * @param {Uint8Array} bytes
 * @returns {string}
 */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * @param {string} key
 * @param {string} message
 * @returns {Promise<string>}
 */
async function sign(key, message) {
  const bytes = (/** @type {string} */ text) => new TextEncoder().encode(text);
  const usable = await crypto.subtle.importKey("raw", bytes(key), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hex(new Uint8Array(await crypto.subtle.sign("HMAC", usable, bytes(message))));
}

/** @returns {Promise<void>} */
async function prove() {
  if (!secret) return;
  const { id, key, address } = secret;
  const challenge = hex(crypto.getRandomValues(new Uint8Array(16)));
  /** @type {Schemas["Proof"]} */
  const { run, proof } = await (await request("/api/sessions/proof", posting({ id, challenge }))).json();
  if (proof !== (await sign(key, `proof ${address} ${run} ${challenge}`))) throw new Error("nisse is not answering");
  token = `${id}.${await sign(key, `token ${run}`)}`;
  if (localStorage.getItem(STORED) !== null) localStorage.setItem(STORED, token);
}

/**
 * From now on the port may be anyone's.
 * @returns {void}
 */
export function doubt() {
  proven = undefined;
}

/**
 * Sends nothing until the daemon has proved itself.
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<Response>}
 */
export async function send(url, options) {
  proven ??= prove();
  await proven.catch((error) => {
    doubt();
    throw error;
  });
  return request(url, options, token);
}

/**
 * @param {string} code From a one-time link.
 * @returns {Promise<void>}
 */
export async function signIn(code) {
  /** @type {Schemas["Session"]} */
  const session = await (await request("/api/sessions", posting({ code }))).json();
  token = session.token;
  localStorage.setItem(STORED, token);
}

/**
 * Takes up the stored session. If another tab signs out, this one does too.
 * @returns {Promise<"none" | "ended" | "open">}
 */
export async function resume() {
  if (token === null) return "none";
  addEventListener("storage", ({ key, newValue }) => key === STORED && newValue === null && void signOut());
  try {
    secret = await (await send("/api/sessions/key", posting({ token }))).json();
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) return "ended";
  }
  return "open";
}

/**
 * While the daemon is down there is nothing to end: the token has died with it, and the key dies with the page.
 * @returns {Promise<void>}
 */
export async function signOut() {
  await (proven ??= prove()).catch(() => {});
  await send("/api/sessions/end", posting({ token })).catch(() => {});
  localStorage.removeItem(STORED);
  location.reload();
}
