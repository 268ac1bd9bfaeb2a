// The steps, the source and the IR, and the marked line that links them.
"use strict";

const viewChoice = selectById("view");
const fileChoice = selectById("file");

/** @type {Row[]} All of this step's, even those that are folded away. */
let stepRows = [];
let shownFile = -1;
let linkedLine = 0; // in shownFile, from 1; 0 for none
/** @type {(number | undefined)[]} For each line of shownFile, after this step. */
let instructionCounts = [];

/** @param {Row} row */
const isLinked = (row) => linkedLine > 0 && fileOf(row.line) === shownFile && sourceLineOf(row.line) === linkedLine;

/** @type {List<Step>} */
const stepList = new List("steps", drawStep, showStep);
/** @type {List<string>} */
const sourceList = new List("source", drawSourceLine, chooseSourceLine);
/** @type {List<Row | Gap>} */
const irList = new List("ir", drawIrRow, chooseIrRow);

// Drawing

/**
 * @param {Step} step
 * @param {number} index
 */
function drawStep(step, index) {
  const size = index === 0 ? count(step.size) : signed(step.size - steps[index - 1].size);
  const parts = [
    element("span", "", step.pass),
    element("span", "faint", step.function),
    element("span", "size", size),
  ];
  return element("div", "row", ...parts);
}

/** @type {(className: string, gutter: string, sign: string, code: HTMLElement) => HTMLElement} */
const codeRow = (className, gutter, sign, code) =>
  element("div", `row ${className}`, element("span", "gutter", gutter), element("span", "sign", sign), code);

/**
 * @param {string} text
 * @param {number} index
 */
function drawSourceLine(text, index) {
  const line = index + 1;
  const code = codeOf(text, soughtIn("source"));
  return codeRow(line === linkedLine ? "linked" : "", String(line), String(instructionCounts[line] ?? ""), code);
}

/** @param {{name: string}} source */
function shortNameOf({ name }) {
  const longest = 14;
  const last = name.replace(/.*[/\\]/s, "");
  return last.length > longest ? `${last.slice(0, longest - 1)}…` : last;
}

/** @param {Row | Gap} row */
function drawIrRow(row) {
  if (row.kind === "gap") return codeRow("gap", "", "⋯", codeOf(`// ${count(row.rows.length)} unchanged`, null));
  const file = fileOf(row.line);
  const line = sourceLineOf(row.line);
  const place = line === 0 ? "" : file === shownFile ? String(line) : `${shortNameOf(data.sources[file])}:${line}`;
  const sign = { added: "+", removed: "−", "": "" }[row.kind];
  const drawn = codeRow(
    `${row.kind} ${isLinked(row) ? "linked" : ""}`,
    place,
    sign,
    codeOf(textOf(row.line), soughtIn("ir")),
  );
  if (line > 0) drawn.firstElementChild?.setAttribute("title", `${data.sources[file].name}:${line}`);
  return drawn;
}

// Folding

function showRows() {
  irList.show(viewChoice.value === "changes" && stepList.current > 0 ? withoutUnchanged(stepRows) : stepRows);
}

/** An index into stepRows. */
function currentRow() {
  const item = irList.items[irList.current];
  return stepRows.indexOf(item?.kind === "gap" ? item.rows[0] : item);
}

/**
 * Unfolds it if need be.
 * @param {number} index Into stepRows.
 */
function revealRow(index, rowsBelow = 0) {
  const row = stepRows[index];
  if (!irList.items.includes(row)) {
    row.isOpen = true;
    showRows();
  }
  irList.reveal(irList.items.indexOf(row), rowsBelow);
}

/** @param {number} index Into stepRows. */
function goToRow(index) {
  revealRow(index);
  chooseIrRow(irList.current, false);
}

/** @param {Gap} gap */
function unfold(gap) {
  for (const row of gap.rows) row.isOpen = true;
  showRows();
}

// Choosing

/**
 * @param {number} index
 * @param {boolean} isClick
 */
function chooseSourceLine(index, isClick) {
  link(shownFile, isClick && linkedLine === index + 1 ? 0 : index + 1);
  const shown = irList.items.findIndex((item) => item.kind !== "gap" && isLinked(item));
  if (shown >= 0) irList.reveal(shown);
  else if (stepRows.some(isLinked)) revealRow(stepRows.findIndex(isLinked));
}

/** @type {Row | undefined} A second click on it takes the mark away. */
let markedFrom;

/**
 * @param {number} index
 * @param {boolean} isClick
 */
function chooseIrRow(index, isClick) {
  const row = irList.items[index];
  if (row.kind === "gap") {
    if (isClick) unfold(row);
  } else if (sourceLineOf(row.line) === 0 || (isClick && row === markedFrom && isLinked(row))) {
    link(shownFile, 0);
  } else {
    markedFrom = row;
    link(fileOf(row.line), sourceLineOf(row.line));
    sourceList.reveal(linkedLine - 1);
  }
}

function countInstructions() {
  instructionCounts = [];
  for (const { line, kind } of stepRows) {
    if (kind === "removed" || fileOf(line) !== shownFile) continue;
    instructionCounts[sourceLineOf(line)] = (instructionCounts[sourceLineOf(line)] ?? 0) + 1;
  }
}

/**
 * @param {number} file
 * @param {number} line From 1, or 0 to mark none.
 */
function link(file, line) {
  linkedLine = line;
  if (file !== shownFile) {
    fileChoice.selectedIndex = shownFile = file;
    countInstructions();
    sourceList.show(data.sources[file].text.replace(/\r?\n$/, "").split(/\r?\n/));
  }
  sourceList.render();
  irList.render();
  byId("unmark").hidden = line === 0;
  const linked = instructionCounts[line] ?? 0;
  say(line > 0 ? `Line ${line} has ${count(linked)} instruction${linked === 1 ? "" : "s"}` : "");
  showMatchCount();
  rememberPlace();
}

/** @param {number} index */
function showStep(index) {
  const step = steps[index];
  byId("step-name").textContent = index === 0 ? "IR as read" : `IR after ${step.pass}`;
  byId("step-summary").textContent = byId("step-summary").title = data.summaries[step.pass] ?? "";
  showStepInCharts(index);
  stepRows = rowsOf(index, viewChoice.value !== "result" && index > 0);
  showRows();
  countInstructions();
  link(shownFile, linkedLine);
  // What the step did comes into view: to the marked line, if it did anything there.
  /** @type {((row: Row) => boolean)[]} */
  const wanted = [
    (row) => isLinked(row) && isChange(row),
    isChange,
    isLinked,
    (row) => textOf(row.line).startsWith("fn "),
  ];
  const first = wanted.map((test) => stepRows.findIndex(test)).find((found) => found >= 0) ?? 0;
  revealRow(first, Math.floor(irList.page / 2));
  showMatchCount();
}

/** Leaves no file and no step chosen. */
function resetPanes() {
  stepRows = irList.items = [];
  shownFile = -1;
  fileChoice.replaceChildren(...data.sources.map((source) => new Option(source.name)));
  const widestName = largest(data.sources.map((source) => shortNameOf(source).length));
  irList.box.style.setProperty("--gutter", data.sources.length > 1 ? `${widestName + 5}ch` : "");
  stepList.show(steps);
}

function startPanes() {
  viewChoice.addEventListener("change", () => showStep(stepList.current));
  fileChoice.addEventListener("change", () => {
    link(fileChoice.selectedIndex, 0);
    sourceList.reveal(0);
  });
  byId("unmark").addEventListener("click", () => {
    link(shownFile, 0);
    sourceList.box.focus();
  });
}
