// The reader's place, as in "#step=3&view=changes&line=12". In a frame, the page has no address of its own: it is given
// its place as the frame's name, and tells its parent of each move.
"use strict";

const isFramed = window.parent !== window;
const mainFile = () =>
  Math.max(
    data.sources.findIndex((source) => source.name === data.title),
    0,
  );
let addressTimer = 0;

function rememberPlace() {
  const place = new URLSearchParams({ step: String(stepList.current) });
  if (viewChoice.selectedIndex > 0) place.set("view", viewChoice.value);
  if (shownFile !== mainFile()) place.set("file", String(shownFile));
  if (linkedLine > 0) place.set("line", String(linkedLine));
  const address = `#${place.toString()}`;
  byId("link").setAttribute("href", address);
  if (isFramed) queueMicrotask(() => window.parent.postMessage({ place: place.toString() }, "*")); // after drawing
  if (location.protocol === "about:") return;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", address), 100); // browsers limit how often
}

/** @param {string} address Without its "#". */
function goToPlace(address) {
  const place = new URLSearchParams(address);
  /** @type {(key: string, most: number, otherwise: number) => number} */
  const number = (key, most, otherwise) =>
    /^\d+$/.test(place.get(key) ?? "") ? clamp(Number(place.get(key)), most) : otherwise;
  viewChoice.value = place.get("view") ?? "";
  viewChoice.selectedIndex = Math.max(viewChoice.selectedIndex, 0);
  link(number("file", data.sources.length - 1, mainFile()), 0);
  link(shownFile, number("line", sourceList.items.length, 0));
  sourceList.reveal(linkedLine - 1);
  stepList.go(number("step", steps.length - 1, 0));
}
