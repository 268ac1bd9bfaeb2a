// Times the playground from a key press to the frame that shows its result: node web/tools/measure_typing.ts
import { tmpdir } from "node:os";

import { serve } from "./serve.ts";
import { startBrowser } from "./start_browser.ts";

/** Runs in the page. */
function timeOfNextKey(): Promise<number> {
  return new Promise((resolve) => {
    const measure = ({ timeStamp }: KeyboardEvent) => {
      const observer = new MutationObserver(() => {
        if (document.querySelector("[aria-busy=true]")) return;
        observer.disconnect();
        // A timer that is set while a frame is prepared runs once it has been drawn.
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      });
      for (const part of document.querySelectorAll("#status, #frames"))
        observer.observe(part, { attributes: true, subtree: true });
    };
    window.addEventListener("keydown", measure, { once: true, capture: true });
  });
}

const { server, url } = await serve(0);
const browser = await startBrowser(false, tmpdir());
const page = await browser.newPage();
await page.setViewport({ width: 1280, height: 800 });
await page.goto(url);
const settled = () => page.waitForSelector("body:not(:has([aria-busy=true], iframe.loading))");

// On a busy machine, this says more than the clock. Only Chromium tells it.
const session = await browser.target().createCDPSession();
async function processorMilliseconds(): Promise<number> {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);
}

for (const tab of ["ir", "spirv", "reflection", "passes"]) {
  await settled();
  await page.click(`#${tab}`);
  await page.click("#editor ::-p-text(0.1)"); // each digit that is typed into it changes the result
  await settled();
  const times: number[] = [];
  const before = await processorMilliseconds();
  for (let count = 0; count < 40; count++) {
    const waiting = await page.evaluateHandle(`({ time: (${timeOfNextKey.toString()})() })`);
    await page.keyboard.press(count % 2 === 0 ? "7" : "Backspace");
    times.push(await waiting.evaluate((each) => (each as { time: Promise<number> }).time));
  }
  const at = (share: number) => times.toSorted((first, second) => first - second)[share * times.length]?.toFixed(0);
  const work = ((await processorMilliseconds()) - before) / times.length;
  console.log(
    `${tab}: best ${at(0)} ms, median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms, ${work.toFixed(0)} ms of CPU in all processes`,
  );
}
await browser.close();
server.close();
