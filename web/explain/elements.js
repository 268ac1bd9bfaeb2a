// Whatever came from the shader enters the document only as text nodes.
"use strict";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} message */
function say(message) {
  byId("status").textContent = message;
}

const numberFormat = new Intl.NumberFormat("en");

/** @type {(value: number, most: number) => number} */
const clamp = (value, most) => Math.max(0, Math.min(value, most));
/** @param {number} number */
const count = (number) => numberFormat.format(number);
/** @param {number} number */
const signed = (number) => (number === 0 ? "0" : (number > 0 ? "+" : "−") + count(Math.abs(number)));
/** @param {number} ns */
const duration = (ns) => (ns < 1e6 ? `${(ns / 1e3).toFixed(ns < 1e4 ? 1 : 0)} µs` : `${(ns / 1e6).toFixed(1)} ms`);

/**
 * The index of the next item that matches, going round the ends; or -1.
 * @template Item
 * @param {Item[]} items
 * @param {number} from
 * @param {number} direction 1 or -1
 * @param {(item: Item, index: number) => boolean} matches
 */
function nextMatch(items, from, direction, matches) {
  for (let distance = 1; distance <= items.length; distance++) {
    const index = (from + direction * distance + 2 * items.length) % items.length;
    if (matches(items[index], index)) return index;
  }
  return -1;
}

const tokens = new RegExp(
  [
    /(?<faint>\/\/.*|"(?:\\.|[^"\\])*"?)/,
    /(?<symbol>[%@^][\w.]+)/,
    /(?<keyword>^\s*#\s*\w+|\b(?:break|case|const|continue|default|discard|do|else|exit|fallthrough|fn|for|if|in|inout|layout|loop|out|return|scope|struct|switch|uniform|unless|while|with)\b)/,
    /(?<number>\b\d[\w.]*)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

/**
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function coloured(text) {
  const mostParts = 400;
  const parts = [];
  let next = 0;
  for (const { groups = {}, index, 0: token } of text.matchAll(tokens)) {
    if (parts.length > mostParts) break;
    const kind = Object.keys(groups).find((name) => groups[name]) ?? "";
    parts.push(text.slice(next, index), element("span", kind, token));
    next = index + token.length;
  }
  return [...parts, text.slice(next)];
}

/**
 * @param {string} text
 * @param {RegExp | null} sought What to highlight, as one group.
 */
function codeOf(text, sought) {
  const parts = coloured(text);
  if (!sought) return element("span", "", ...parts);
  // Matches may cross tokens, so they are drawn on a second copy of the text, which lies under the first.
  const mostPieces = 400;
  const pieces = text.split(sought, mostPieces).map((piece, index) => (index % 2 ? element("mark", "", piece) : piece));
  const matches = element("span", "matches", ...pieces);
  matches.ariaHidden = "true";
  return element("span", "searched", matches, element("span", "", ...parts));
}
