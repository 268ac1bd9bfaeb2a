// The page of `sheen explain`; page.cpp writes its data. Whatever came from the shader enters the document only as text
// nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const steps = data.steps;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const clamp = (value, most) => Math.max(0, Math.min(value, most));
const largest = (items, key) => items.reduce((most, item) => Math.max(most, Math.abs(item[key])), 1);
const count = (number) => number.toLocaleString("en");
const signed = (number) => (number === 0 ? "0" : (number > 0 ? "+" : "−") + count(Math.abs(number)));
const duration = (ns) => (ns < 1e6 ? `${(ns / 1e3).toFixed(ns < 1e4 ? 1 : 0)} µs` : `${(ns / 1e6).toFixed(1)} ms`);
const say = (message) => (byId("status").value = message);

// Lines and listings

// A line of IR is a number, and a listing is an array of them.
const textOf = (line) => " ".repeat(data.lines[4 * line + 1]) + data.texts[data.lines[4 * line]];
const fileOf = (line) => data.lines[4 * line + 2] - 1;
const sourceLineOf = (line) => data.lines[4 * line + 3];

// Calls `visit(line, kind)` on each line of the step's diff against the listing before it.
function forEachInDiff(before, step, visit) {
  let next = 0;
  for (const [start, removed, isQuiet, added] of step.edits) {
    while (next < start) visit(before[next++], "");
    for (; next < start + removed; next++) if (!isQuiet) visit(before[next], "removed");
    for (const line of added) visit(line, isQuiet ? "" : "added");
  }
  while (next < before.length) visit(before[next++], "");
}

const checkpointGap = 32;
const checkpoints = [[]];

function listingBefore(index) {
  const nearest = Math.min(Math.floor(index / checkpointGap), checkpoints.length - 1);
  let listing = checkpoints[nearest];
  for (let done = nearest * checkpointGap; done < index; ) {
    const after = [];
    forEachInDiff(listing, steps[done++], (line, kind) => kind === "removed" || after.push(line));
    listing = after;
    if (done % checkpointGap === 0) checkpoints[done / checkpointGap] = listing;
  }
  return listing;
}

const isChange = (row) => row?.kind === "added" || row?.kind === "removed";

function withoutUnchanged(rows) {
  const context = 3;
  const kept = [];
  rows.forEach((row, index) => {
    if (rows.slice(Math.max(0, index - context), index + context + 1).some(isChange)) kept.push(row);
    else if (kept.at(-1)?.kind === "gap") kept.at(-1).hidden++;
    else kept.push({ kind: "gap", hidden: 1 });
  });
  return kept;
}

function rowsOf(index, view) {
  const showsDiff = view !== "result" && index > 0;
  const rows = [];
  forEachInDiff(listingBefore(index), steps[index], (line, kind) => {
    if (showsDiff || kind !== "removed") rows.push({ line, kind: showsDiff ? kind : "" });
  });
  return rows;
}

// Lists

const rowHeight = 20;

// A list box that puts only its visible rows in the document.
class List {
  items = [];
  current = 0;

  constructor(id, { draw, choose, text }) {
    Object.assign(this, { box: byId(id), draw, choose, text, spacer: element("div"), rows: element("div", "rows") });
    this.box.role = "listbox";
    this.box.tabIndex = 0;
    this.box.append(this.rows, this.spacer);
    this.box.addEventListener("scroll", () => this.render(true));
    this.box.addEventListener("keydown", (event) => this.press(event));
    this.box.addEventListener("click", (event) => {
      const row = event.target.closest(".row");
      if (row && getSelection().isCollapsed) this.go(row.ariaPosInSet - 1);
    });
    new ResizeObserver(() => this.render()).observe(this.box);
  }

  get page() {
    return Math.max(1, Math.floor(this.box.clientHeight / rowHeight));
  }

  show(items) {
    this.items = items;
    this.current = clamp(this.current, items.length - 1);
    this.spacer.style.height = `${items.length * rowHeight}px`;
    this.render();
  }

  render(onlyScrolled) {
    const first = clamp(Math.floor(this.box.scrollTop / rowHeight) - 5, this.items.length - 1);
    if (onlyScrolled && first === this.first) return;
    this.first = first;
    this.rows.style.top = `${first * rowHeight}px`;
    this.box.removeAttribute("aria-activedescendant");
    const drawn = this.items.slice(first, first + this.page + 10).map((item, offset) => {
      const index = first + offset;
      const row = this.draw(item, index);
      Object.assign(row, { id: `${this.box.id}-${index}`, role: "option", ariaSelected: index === this.current });
      Object.assign(row, { ariaPosInSet: index + 1, ariaSetSize: this.items.length });
      if (row.classList.toggle("current", index === this.current)) this.box.setAttribute("aria-activedescendant", row.id);
      return row;
    });
    this.rows.replaceChildren(...drawn);
  }

  // Makes a row current and brings it into view.
  reveal(index) {
    const isNear = Math.abs(index - this.current) <= 1;
    this.current = clamp(index, this.items.length - 1);
    const top = this.current * rowHeight;
    const lowest = top + rowHeight - this.box.clientHeight;
    if (isNear) this.box.scrollTop = Math.max(lowest, Math.min(this.box.scrollTop, top));
    else if (this.box.scrollTop > top || this.box.scrollTop < lowest) this.box.scrollTop = top - this.box.clientHeight / 3;
    this.render();
  }

  go(index) {
    this.reveal(index);
    this.choose(this.current);
  }

  // The next row that matches, going round the ends; or -1.
  find(matches, direction = 1) {
    const total = this.items.length;
    for (let distance = 1; distance <= total; distance++) {
      const index = (this.current + direction * distance + total) % total;
      if (matches(this.items[index], index)) return index;
    }
    return -1;
  }

  press(event) {
    const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -this.page, PageDown: this.page, Home: -Infinity, End: Infinity };
    if (!(event.key in moves)) return;
    event.preventDefault();
    this.go(this.current + moves[event.key]);
  }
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

function highlighted(text) {
  const mostTokens = 400;
  const code = element("span");
  let next = 0;
  for (const match of text.matchAll(tokens)) {
    if (code.childNodes.length > mostTokens) break;
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    code.append(text.slice(next, match.index), element("span", kind, match[0]));
    next = match.index + match[0].length;
  }
  code.append(text.slice(next));
  return code;
}

const codeRow = (className, gutter, sign, text) =>
  element("div", `row ${className}`, element("span", "gutter", gutter), element("span", "sign", sign), highlighted(text));

// The three panes

let stepRows = []; // before any are hidden
let shownFile = -1;
let linkedLine = 0; // in shownFile, from 1; 0 for none
let instructionCounts = []; // for each line of shownFile, after this step

const isLinked = (row) => linkedLine > 0 && fileOf(row.line) === shownFile && sourceLineOf(row.line) === linkedLine;

const stepList = new List("steps", {
  draw: (step, index) =>
    element(
      "div",
      "row",
      element("span", "", step.pass),
      element("span", "faint", step.function),
      element("span", "size", index === 0 ? count(step.size) : signed(step.size - steps[index - 1].size)),
    ),
  choose: showStep,
});

const sourceList = new List("source", {
  draw: (text, index) => codeRow(index + 1 === linkedLine ? "linked" : "", index + 1, instructionCounts[index + 1] ?? "", text),
  text: (text) => text,
  choose(index) {
    link(shownFile, index + 1);
    const first = irList.items.findIndex(isLinked);
    if (first >= 0) irList.reveal(first);
  },
});

const irList = new List("ir", {
  draw(row) {
    if (row.kind === "gap") return codeRow("gap", "", "⋯", `// ${count(row.hidden)} unchanged`);
    const sign = { added: "+", removed: "−" }[row.kind] ?? "";
    return codeRow(`${row.kind} ${isLinked(row) ? "linked" : ""}`, sourceLineOf(row.line) || "", sign, textOf(row.line));
  },
  text: (row) => (row.kind === "gap" ? "" : textOf(row.line)),
  choose(index) {
    const { line } = irList.items[index];
    if (!(fileOf(line) >= 0)) return link(shownFile, 0);
    link(fileOf(line), sourceLineOf(line));
    sourceList.reveal(linkedLine - 1);
  },
});

function countInstructions() {
  instructionCounts = [];
  for (const { line, kind } of stepRows) {
    if (kind === "removed" || fileOf(line) !== shownFile) continue;
    instructionCounts[sourceLineOf(line)] = (instructionCounts[sourceLineOf(line)] ?? 0) + 1;
  }
}

function link(file, line) {
  linkedLine = line;
  if (file !== shownFile) {
    byId("file").selectedIndex = shownFile = file;
    countInstructions();
    sourceList.show(data.sources[file].text.replace(/\r?\n$/, "").split(/\r?\n/));
  }
  sourceList.render();
  irList.render();
  const linked = instructionCounts[line] ?? 0;
  say(line > 0 ? `Line ${line} has ${count(linked)} instruction${linked === 1 ? "" : "s"}` : "");
}

function showStep(index) {
  const step = steps[index];
  const view = byId("view").value;
  byId("step-name").textContent = index === 0 ? "IR as read" : `IR after ${step.pass}`;
  byId("step-summary").textContent = byId("step-summary").title = data.summaries[step.pass] ?? "";
  byId("chart").firstElementChild.setAttribute("x", index);
  byId("reading").value = readingOf(index);
  stepRows = rowsOf(index, view);
  irList.show(view === "changes" && index > 0 ? withoutUnchanged(stepRows) : stepRows);
  countInstructions();
  link(shownFile, linkedLine);
  // A line that is being followed stays in view; otherwise the first change comes into it.
  const wanted = [(row) => isLinked(row) && isChange(row), isLinked, isChange, (row) => irList.text(row).startsWith("fn ")];
  irList.reveal(wanted.map((test) => irList.items.findIndex(test)).find((found) => found >= 0) ?? 0);
}

// Charts

function readingOf(index) {
  const { pass, size, time } = steps[index];
  return `${index} of ${steps.length - 1}: ${pass}, ${count(size)} instructions` + (time > 0 ? `, ${duration(time)}` : "");
}

function drawTimeline() {
  const chart = byId("chart");
  const gap = steps.length < 150 ? 0.08 : 0;
  const bars = (key, base, height) => {
    const scale = height / largest(steps, key);
    return steps.map((step, x) => `M${x + gap} ${base}v${step[key] * scale}h${1 - 2 * gap}V${base}z`).join("");
  };
  chart.setAttribute("viewBox", `0 0 ${Math.max(steps.length, 4)} 100`);
  chart.querySelector(".size").setAttribute("d", bars("size", 68, -66));
  chart.querySelector(".time").setAttribute("d", bars("time", 70, 28));
  const stepAt = (event) =>
    clamp(Math.floor(new DOMPoint(event.x, event.y).matrixTransform(chart.getScreenCTM().inverse()).x), steps.length - 1);
  chart.addEventListener("click", (event) => stepList.go(stepAt(event)));
  chart.addEventListener("pointermove", (event) => (byId("reading").value = readingOf(stepAt(event))));
  chart.addEventListener("pointerleave", () => (byId("reading").value = readingOf(stepList.current)));
}

function drawTotals() {
  const bar = (total, key, className) => {
    const drawn = element("div", className);
    drawn.style.width = `${(100 * Math.abs(total[key])) / largest(data.totals, key)}%`;
    return drawn;
  };
  for (const total of data.totals.toSorted((first, second) => second.time - first.time)) {
    const cells = [
      total.pass,
      `${count(total.changes)} of ${count(total.runs)}`,
      signed(total.growth),
      bar(total, "growth", total.growth > 0 ? "size grows" : "size"),
      duration(total.time),
      bar(total, "time", "time"),
    ];
    const row = element("tr", total.changes === 0 ? "faint" : "", ...cells.map((cell) => element("td", "", cell)));
    row.title = data.summaries[total.pass];
    byId("totals").append(row);
  }
}

// Keys

function goTo(list, matches, direction, otherwise) {
  const found = list.find(matches, direction);
  if (found < 0) say(otherwise);
  else list.go(found);
}

const startsChange = (row, index) => isChange(row) && !isChange(irList.items[index - 1]);
const shortcuts = {
  "[": () => stepList.go(stepList.current - 1),
  "]": () => stepList.go(stepList.current + 1),
  n: () => goTo(irList, startsChange, 1, "No changes are shown"),
  p: () => goTo(irList, startsChange, -1, "No changes are shown"),
  Enter: (event) => goTo(irList, isLinked, event.shiftKey ? -1 : 1, "No instruction is linked"),
  "/": () => byId("find").select(),
  v() {
    byId("view").selectedIndex = (byId("view").selectedIndex + 1) % byId("view").length;
    showStep(stepList.current);
  },
};
document.addEventListener("keydown", (event) => {
  // Many keyboards need AltGr for the brackets, and it arrives as Ctrl and Alt together.
  const isCommand = event.metaKey || (event.ctrlKey && !event.altKey);
  if (isCommand || event.target.matches("input, select") || !Object.hasOwn(shortcuts, event.key)) return;
  event.preventDefault();
  shortcuts[event.key](event);
});

// The browser's own search sees only the visible rows.
let searched = irList;
for (const list of [sourceList, irList]) list.box.addEventListener("focus", () => (searched = list));
byId("find").addEventListener("keydown", (event) => {
  const wanted = event.target.value.toLowerCase();
  const matches = (item) => searched.text(item).toLowerCase().includes(wanted);
  if (event.key === "Escape") searched.box.focus();
  if (event.key === "Enter") goTo(searched, matches, event.shiftKey ? -1 : 1, `Not found in the ${searched.box.ariaLabel}`);
});
byId("view").addEventListener("change", () => showStep(stepList.current));
byId("file").addEventListener("change", (event) => {
  link(event.target.selectedIndex, 0);
  sourceList.reveal(0);
});

// Start

const totalTime = data.totals.reduce((sum, total) => sum + total.time, 0);
const totalRuns = data.totals.reduce((sum, total) => sum + total.runs, 0);
document.title = `${data.title} – sheen explain`;
byId("title").textContent = data.title;
byId("summary").textContent =
  `${count(steps[0].size)} → ${count(steps.at(-1).size)} instructions, ` +
  `by ${count(totalRuns)} runs of passes in ${duration(totalTime)}`;
for (const source of data.sources) byId("file").add(new Option(source.name));
drawTimeline();
drawTotals();
stepList.show(steps);
link(Math.max(data.sources.findIndex((source) => source.name === data.title), 0), 0);
stepList.go(0);
stepList.box.focus();
