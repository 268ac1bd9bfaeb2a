"use strict";

/**
 * @param {(row: Row, index: number) => boolean} matches
 * @param {number} direction
 * @param {string} otherwise
 */
function goToNextRow(matches, direction, otherwise) {
  const found = nextMatch(stepRows, currentRow(), direction, matches);
  if (found < 0) say(otherwise);
  else goToRow(found);
}

/** @type {(row: Row, index: number) => boolean} */
const startsChange = (row, index) => isChange(row) && !isChange(stepRows[index - 1]);

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const shortcuts = {
  "[": () => stepList.go(stepList.current - 1),
  "]": () => stepList.go(stepList.current + 1),
  n: () => goToNextRow(startsChange, 1, "No changes are shown"),
  p: () => goToNextRow(startsChange, -1, "No changes are shown"),
  "/": beginSearch,
  Escape: () => link(shownFile, 0),
  Enter(event) {
    const item = irList.items[irList.current];
    if (item.kind === "gap" && event.target === irList.box) unfold(item);
    else
      goToNextRow(isLinked, event.shiftKey ? -1 : 1, linkedLine > 0 ? "No instruction is linked" : "No line is marked");
  },
  v() {
    viewChoice.selectedIndex = (viewChoice.selectedIndex + 1) % viewChoice.length;
    showStep(stepList.current);
  },
};

document.addEventListener("keydown", (event) => {
  // Many keyboards need AltGr for the brackets, and it arrives as Ctrl and Alt together.
  const isCommand = event.metaKey || (event.ctrlKey && !event.altKey);
  const isTaken = /** @type {Element} */ (event.target).matches(event.key === "Enter" ? "input, button, a" : "input");
  if (isCommand || isTaken || !Object.hasOwn(shortcuts, event.key)) return;
  event.preventDefault();
  shortcuts[event.key](event);
});

/**
 * @param {string} json
 * @param {string} place
 */
function showShader(json, place) {
  readData(json);
  const totalTime = data.totals.reduce((sum, total) => sum + total.time, 0);
  const totalRuns = data.totals.reduce((sum, total) => sum + total.runs, 0);
  document.title = `${data.title} – sheen explain`;
  byId("title").textContent = data.title;
  byId("summary").textContent =
    `${count(steps[0].size)} → ${count(steps[steps.length - 1].size)} instructions, ` +
    `by ${count(totalRuns)} runs of passes in ${duration(totalTime)}`;
  drawTimeline();
  drawTotals();
  resetPanes();
  goToPlace(place);
}

window.addEventListener("hashchange", () => goToPlace(location.hash.slice(1)));
// The playground sends new data after each edit, which is far quicker than a new page.
window.addEventListener("message", ({ source, data: message }) => {
  if (isFramed && source === window.parent && typeof message?.explain === "string")
    showShader(message.explain, message.place);
});
// A file that is dragged straight into the frame is the playground's to open.
window.addEventListener("dragenter", ({ dataTransfer }) => {
  if (isFramed && dataTransfer?.types.includes("Files")) window.parent.postMessage("dragging", "*");
});

byId("link").hidden = isFramed;
startTimeline();
startPanes();
startSearch();
showShader(byId("data").textContent, location.hash.slice(1) || (isFramed ? window.name : ""));
if (!isFramed) stepList.box.focus();
