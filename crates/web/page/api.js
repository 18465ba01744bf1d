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
export const get = async (route, query) => (await send(address(route, query ?? {}), {})).json();

/**
 * The same for an answer that is a file.
 * @template {keyof Paths} Route
 * @param {Route} route
 * @param {Paths[Route] extends {get: {parameters: {query?: infer Query}}} ? Query : never} query
 * @returns {Promise<Blob>}
 */
export const fetchFile = async (route, query) => (await send(address(route, query ?? {}), {})).blob();

/**
 * @param {string} route
 * @param {object} query
 * @returns {string}
 */
function address(route, query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `${route}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`;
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
