// The documented API.

import { send } from "./session.js";

/** @typedef {import("nisse-api").components["schemas"]} Schemas */
/** @typedef {import("nisse-api").paths} Paths */
/**
 * @template Operation
 * @typedef {Operation extends {responses: {200: {content: {"application/json": infer A}}}} ? A : never} Answer
 */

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
