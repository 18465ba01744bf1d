// The documented API, and the session that opens it.

/** @typedef {import("nisse-api").components["schemas"]} Schemas */
/** @typedef {import("nisse-api").paths} Paths */
/**
 * @template Operation
 * @typedef {Operation extends {responses: {200: {content: {"application/json": infer A}}}} ? A : never} Answer
 */

const KEY = "nisse-session";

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

/** @returns {boolean} */
export const hasSession = () => localStorage.getItem(KEY) !== null;

/** @returns {void} */
export const signOut = () => localStorage.removeItem(KEY);

/**
 * @param {string} code From a one-time link.
 * @returns {Promise<void>}
 */
export async function signIn(code) {
  localStorage.setItem(KEY, (await post("/api/sessions", { code })).token);
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<Response>}
 */
export async function send(url, options) {
  const headers = { Authorization: `Bearer ${localStorage.getItem(KEY)}`, "Content-Type": "application/json" };
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Error("nisse is not answering");
  });
  if (!response.ok) throw new Refusal(response.status, (await response.json()).error);
  return response;
}

/**
 * @template {keyof Paths} Route
 * @param {Route} route
 * @param {Paths[Route] extends {get: {parameters: {query?: infer Query}}} ? Query : never} [query]
 * @returns {Promise<Answer<Paths[Route]["get"]>>}
 */
export async function get(route, query) {
  const given = Object.entries(query ?? {}).filter(([, value]) => value !== undefined);
  return (await send(`${route}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`, {})).json();
}

/**
 * @template {keyof Paths} Route
 * @param {Route} route
 * @param {Paths[Route] extends {post: {requestBody?: {content: {"application/json": infer Body}}}} ? Body : never} [body]
 * @returns {Promise<Answer<Paths[Route]["post"]>>}
 */
export async function post(route, body) {
  return (await send(route, { method: "POST", body: JSON.stringify(body ?? {}) })).json();
}
