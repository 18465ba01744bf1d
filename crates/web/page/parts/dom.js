// Builds elements. Text only ever becomes a text node, so nothing from a file, a window or a model is markup.

/** @typedef {Node | string | number | false | null | undefined | (Node | string | false | null | undefined)[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @param {Child[]} children
 * @returns {(Node | string)[]}
 */
const nodes = (children) =>
  children.flat().flatMap((child) => (child instanceof Node ? child : child || child === 0 ? `${child}` : []));

/**
 * @template {string} Selector
 * @typedef {Selector extends `${infer Tag}.${string}` ? Tag : Selector} TagOf
 */

/**
 * An element, from a tag with its classes, such as `p.soft.small`. An attribute that is a function is a listener,
 * and one that starts with `$` is a style.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[TagOf<Selector> & keyof HTMLElementTagNameMap]}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("$")) element.style.setProperty(name.slice(1), `${value}`);
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : `${value}`);
  }
  element.classList.add(...classes);
  element.append(...nodes(children));
  return /** @type {any} */ (element);
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {WeakMap<Element, Node>} */
const shown = new WeakMap();

/**
 * Gives an element these children, unless they are what it was last given: a selection, an open `details` and a
 * screen reader's place then stay. The focus returns to the child with the same `data-key`.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function patch(element, ...children) {
  const next = h("div", {}, ...children);
  if (shown.get(element)?.isEqualNode(next)) return;
  shown.set(element, next.cloneNode(true));
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  const open = new Set(
    [...element.querySelectorAll("details[open] > summary")].map((summary) => summary.getAttribute("data-key")),
  );
  next
    .querySelectorAll("summary")
    .forEach((summary) => summary.parentElement?.toggleAttribute("open", open.has(summary.getAttribute("data-key"))));
  element.replaceChildren(...next.childNodes);
  const again = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * One of nisse's own sentences, with what it puts between backticks as code.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export const prose = (text) => text.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));

/**
 * Someone else's text, kept from turning the text around it right to left.
 * @param {string} text
 * @returns {HTMLElement}
 */
export const foreign = (text) => h("bdi", {}, text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd"));

/**
 * @param {string} title
 * @param {Child[]} text
 * @returns {HTMLElement}
 */
export const empty = (title, ...text) => h("p.empty", {}, h("strong", {}, title), ...text);

/**
 * Makes a fetch whose answer is shown only if no later one has been asked for. It ends when one has been shown.
 * @template T
 * @param {() => Promise<T>} fetch
 * @param {(answer: T) => unknown} show
 * @returns {() => Promise<void>}
 */
export function latest(fetch, show) {
  /** @type {Promise<void>} */
  let newest;
  return () => {
    /** @type {Promise<void>} */
    const mine = fetch().then((answer) => (newest === mine ? void show(answer) : newest));
    return (newest = mine);
  };
}
