// Figures, times and names, as the page writes them.

/**
 * @param {number} value
 * @returns {string}
 */
export const number = (value) => value.toLocaleString("en");

/**
 * @param {number} value
 * @param {string} thing
 * @returns {string}
 */
export const count = (value, thing) => `${number(value)} ${thing}${value === 1 ? "" : "s"}`;

/**
 * @param {number} seconds
 * @returns {string}
 */
export function length(seconds) {
  if (seconds > 0 && seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds < 10 ? +seconds.toFixed(1) : Math.floor(seconds)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${number(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

/**
 * @param {number} value
 * @returns {string}
 */
export function bytes(value) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(value, 1)) / 3));
  return power ? `${(value / 1000 ** power).toFixed(1)} ${["", "kB", "MB", "GB"][power]}` : count(value, "byte");
}

/**
 * @param {string} time
 * @returns {string}
 */
export function when(time) {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleString("en-GB", { year, month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
}

/**
 * The day some days after another, both written like 2026-03-14.
 * @param {string} day
 * @param {number} days
 * @returns {string}
 */
export const shifted = (day, days) => new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);

/**
 * The day on which a time falls here.
 * @param {string | number} time
 * @returns {string}
 */
export function dayOf(time) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** @returns {string} */
export const today = () => dayOf(Date.now());

/**
 * @param {string} day
 * @param {Intl.DateTimeFormatOptions} parts
 * @returns {string}
 */
export const dayName = (day, parts) => new Date(day).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });

/**
 * @param {string} day
 * @returns {string}
 */
export const longDay = (day) => dayName(day, { day: "numeric", month: "short", year: "numeric" });

/**
 * @param {string} total
 * @param {string | null | undefined} currency
 * @returns {string}
 */
export function money(total, currency) {
  const style = currency && /^[A-Z]{3}$/.test(currency) ? /** @type {const} */ ({ style: "currency", currency }) : {};
  return Number(total).toLocaleString("en", { ...style, minimumFractionDigits: 2, maximumFractionDigits: 2 });
}

/**
 * What the owner's clock showed at one of the journal's times.
 * @param {string} time
 * @returns {string}
 */
export const clock = (time) => time.slice(11, 16);

/**
 * @param {string} path
 * @returns {string}
 */
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * One of the daemon's messages, as a sentence.
 * @param {string} text
 * @returns {string}
 */
export const sentence = (text) =>
  text.replace(/^(?!nisse)[a-z]+(?=[ ,;])/, (word) => word[0].toUpperCase() + word.slice(1)).replace(/[^.]$/, "$&.");
