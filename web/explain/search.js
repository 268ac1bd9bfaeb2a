// The browser's own search sees only the visible rows.
"use strict";

const findBox = /** @type {HTMLInputElement} */ (byId("find"));
const searchedPane = selectById("searched");

/** @type {RegExp | null} */
let sought = null;

/** @param {"source" | "ir"} pane */
const soughtIn = (pane) => (searchedPane.value === pane ? sought : null);

/** The lines of the pane that is searched, folded or not. */
function searchedLines() {
  if (searchedPane.value === "source") {
    return {
      list: sourceList,
      texts: sourceList.items,
      current: sourceList.current,
      go: sourceList.go.bind(sourceList),
    };
  }
  return { list: irList, texts: stepRows.map((row) => textOf(row.line)), current: currentRow(), go: goToRow };
}

/** @param {string} text */
const isMatch = (text) => sought?.test(text) ?? false;

function showMatchCount() {
  const output = byId("matches");
  output.textContent = "";
  if (!sought) return;
  const { texts, current } = searchedLines();
  const found = texts.flatMap((text, index) => (isMatch(text) ? [index] : []));
  const place = found.indexOf(current) + 1;
  if (found.length === 0) output.textContent = "Not found";
  else output.textContent = place > 0 ? `${count(place)} of ${count(found.length)}` : `${count(found.length)} found`;
}

/**
 * @param {number} direction 1 or -1
 * @param {boolean} mayStay Whether the current line counts.
 */
function goToMatch(direction, mayStay) {
  const { list, texts, current, go } = searchedLines();
  const found = nextMatch(texts, mayStay ? current - direction : current, direction, isMatch);
  if (found >= 0) {
    go(found);
    list.box.scrollLeft = 0;
    // By then the row has been drawn.
    queueMicrotask(() =>
      list.box.querySelector(".current mark")?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    );
  }
  showMatchCount();
}

function showMatches() {
  sourceList.render();
  irList.render();
  showMatchCount();
}

function startSearch() {
  findBox.addEventListener("input", () => {
    sought = findBox.value ? new RegExp(`(${findBox.value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i") : null;
    showMatches();
    goToMatch(1, true);
  });
  findBox.addEventListener("keydown", (event) => {
    if (event.key === "Enter") goToMatch(event.shiftKey ? -1 : 1, false);
    if (event.key === "Escape") searchedLines().list.box.focus();
  });
  searchedPane.addEventListener("change", () => {
    showMatches();
    goToMatch(1, true);
  });
}

/** In the pane that has the focus, or else where the last search was. */
function beginSearch() {
  const focused = document.activeElement?.id;
  if (focused === "source" || focused === "ir") searchedPane.value = focused;
  showMatches();
  findBox.focus();
  findBox.select();
}
