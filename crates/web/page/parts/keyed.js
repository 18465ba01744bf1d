// A list whose rows outlive a refresh, so that what is open, scrolled or selected in one stays as others come and go.

/**
 * @template Item
 * @typedef {object} Row
 * @property {HTMLElement} element
 * @property {(item: Item) => void} show
 * @property {() => HTMLElement | undefined} [reveal] Opens it, and gives the element to mark.
 */

/**
 * @template Item
 * @param {HTMLElement} list
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => Row<Item>} make
 * @returns {(items: Item[]) => Row<Item>[]} Shows these items, and gives their rows.
 */
export function keyed(list, keyOf, make) {
  /** @type {Map<string, Row<Item>>} */
  let rows = new Map();
  return (items) => {
    const before = rows;
    rows = new Map();
    for (const item of items) {
      let key = keyOf(item);
      while (rows.has(key)) key += "+";
      const row = before.get(key) ?? make(item);
      rows.set(key, row);
      row.show(item);
    }
    for (const [key, { element }] of before) if (!rows.has(key)) element.remove();
    let next = list.firstElementChild;
    for (const { element } of rows.values()) {
      if (element === next) next = element.nextElementSibling;
      else list.insertBefore(element, next);
    }
    return [...rows.values()];
  };
}
