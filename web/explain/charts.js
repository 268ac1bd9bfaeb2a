// The chart of the steps, and the table of totals for each pass.
"use strict";

const chart = /** @type {SVGSVGElement} */ (document.querySelector("svg"));

/** @param {number[]} values */
const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 1);

/** @param {number} index */
function showReading(index) {
  const { pass, size, time } = steps[index];
  byId("reading").textContent =
    `${index} of ${steps.length - 1}: ${pass}, ${count(size)} instructions` + (time > 0 ? `, ${duration(time)}` : "");
}

/** @param {number} index */
function showStepInCharts(index) {
  showReading(index);
  chart.querySelector(".cursor")?.setAttribute("x", String(index));
  for (const row of byId("totals").querySelectorAll("tr"))
    row.classList.toggle("current", row.dataset.pass === steps[index].pass);
}

function drawTimeline() {
  const gap = steps.length < 150 ? 0.08 : 0;
  /** @type {(key: "size" | "time", base: number, height: number) => void} */
  const drawBars = (key, base, height) => {
    const scale = height / largest(steps.map((step) => step[key]));
    const bars = steps.map((step, x) => `M${x + gap} ${base}v${step[key] * scale}h${1 - 2 * gap}V${base}z`);
    chart.querySelector(`.${key}`)?.setAttribute("d", bars.join(""));
  };
  chart.setAttribute("viewBox", `0 0 ${Math.max(steps.length, 4)} 100`);
  drawBars("size", 68, -66);
  drawBars("time", 70, 28);
}

function startTimeline() {
  /** @param {MouseEvent} event */
  const stepAt = (event) =>
    clamp(
      Math.floor(new DOMPoint(event.x, event.y).matrixTransform(chart.getScreenCTM()?.inverse()).x),
      steps.length - 1,
    );
  chart.addEventListener("click", (event) => stepList.go(stepAt(event)));
  chart.addEventListener("pointermove", (event) => showReading(stepAt(event)));
  chart.addEventListener("pointerleave", () => showReading(stepList.current));
}

/** @param {string} pass */
function goToNextStepOf(pass) {
  const found = nextMatch(steps, stepList.current, 1, (step) => step.pass === pass);
  if (found < 0) say(`${pass} changed nothing`);
  else stepList.go(found);
}

function drawTotals() {
  /** @type {(total: Total, key: "growth" | "time", className: string) => HTMLElement} */
  const bar = (total, key, className) => {
    const drawn = element("div", className);
    drawn.style.width = `${(100 * Math.abs(total[key])) / largest(data.totals.map((each) => each[key]))}%`;
    return drawn;
  };
  byId("totals").replaceChildren();
  /** @param {Total} total In the playground, the clock is too coarse to give a steady order. */
  const weight = (total) => (isFramed ? Math.abs(total.growth) : total.time);
  for (const total of data.totals.toSorted((first, second) => weight(second) - weight(first))) {
    const cells = [
      element("button", "", total.pass),
      `${count(total.changes)} of ${count(total.runs)}`,
      signed(total.growth),
      bar(total, "growth", total.growth > 0 ? "size grows" : "size"),
      duration(total.time),
      bar(total, "time", "time"),
    ];
    const row = element("tr", total.changes === 0 ? "faint" : "", ...cells.map((cell) => element("td", "", cell)));
    row.title = data.summaries[total.pass] ?? "";
    row.dataset.pass = total.pass;
    row.addEventListener("click", () => goToNextStepOf(total.pass));
    byId("totals").append(row);
  }
}
