// The data that src/reports/explain/page.cpp writes, and the listings that it stands for. cmake/explain.cmake joins the
// scripts of this folder into one.
"use strict";

/**
 * @typedef {[start: number, removed: number, isQuiet: boolean, added: number[]]} Edit
 * @typedef {{pass: string, function: string, time: number, size: number, edits: Edit[]}} Step
 * @typedef {{pass: string, runs: number, changes: number, time: number, growth: number}} Total
 * @typedef {"" | "added" | "removed"} Change
 * @typedef {{line: number, kind: Change, isOpen?: boolean}} Row  With `isOpen`, it is never folded away.
 * @typedef {{kind: "gap", rows: Row[]}} Gap
 *
 * @typedef {object} PageData
 * @property {string} title
 * @property {{name: string, text: string}[]} sources
 * @property {Step[]} steps
 * @property {Total[]} totals
 * @property {string[]} texts
 * @property {number[]} lines Four numbers for each line of IR, as in History::Line.
 * @property {Record<string, string>} summaries
 */

/** @type {PageData} */
let data;
/** @type {Step[]} */
let steps;

const checkpointGap = 32;
/** @type {number[][]} The listing before every so many steps, as far as they have been visited. */
let checkpoints;

/** @param {string} json */
function readData(json) {
  data = JSON.parse(json);
  steps = data.steps;
  checkpoints = [[]];
}

// A line of IR is a number, and a listing is an array of them.

/** @param {number} line */
const textOf = (line) => " ".repeat(data.lines[4 * line + 1]) + data.texts[data.lines[4 * line]];
/** @param {number} line */
const fileOf = (line) => data.lines[4 * line + 2] - 1;
/** @param {number} line */
const sourceLineOf = (line) => data.lines[4 * line + 3];

/**
 * Visits each line of the step's diff against the listing before it.
 * @param {number[]} before
 * @param {Step} step
 * @param {(line: number, kind: Change) => unknown} visit
 */
function forEachInDiff(before, step, visit) {
  let next = 0;
  for (const [start, removed, isQuiet, added] of step.edits) {
    while (next < start) visit(before[next++], "");
    for (; next < start + removed; next++) if (!isQuiet) visit(before[next], "removed");
    for (const line of added) visit(line, isQuiet ? "" : "added");
  }
  while (next < before.length) visit(before[next++], "");
}

/** @param {number} index */
function listingBefore(index) {
  const nearest = Math.min(Math.floor(index / checkpointGap), checkpoints.length - 1);
  let listing = checkpoints[nearest];
  for (let done = nearest * checkpointGap; done < index;) {
    /** @type {number[]} */
    const after = [];
    forEachInDiff(listing, steps[done++], (line, kind) => kind === "removed" || after.push(line));
    listing = after;
    if (done % checkpointGap === 0) checkpoints[done / checkpointGap] = listing;
  }
  return listing;
}

/**
 * @param {number} index
 * @param {boolean} showsDiff
 */
function rowsOf(index, showsDiff) {
  /** @type {Row[]} */
  const rows = [];
  forEachInDiff(listingBefore(index), steps[index], (line, kind) => {
    if (showsDiff || kind !== "removed") rows.push({ line, kind: showsDiff ? kind : "" });
  });
  return rows;
}

/** @param {Row | undefined} row */
const isChange = (row) => row?.kind === "added" || row?.kind === "removed";

/** @param {Row[]} rows */
function withoutUnchanged(rows) {
  const context = 3;
  /** @type {(Row | Gap)[]} */
  const kept = [];
  rows.forEach((row, index) => {
    const neighbours = rows.slice(Math.max(0, index - context), index + context + 1);
    const last = kept.at(-1);
    if (neighbours.some((near) => isChange(near) || near.isOpen)) kept.push(row);
    else if (last?.kind === "gap") last.rows.push(row);
    else kept.push({ kind: "gap", rows: [row] });
  });
  return kept;
}
