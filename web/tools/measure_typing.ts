// Times the playground from a key press to the frame that shows its result: node web/tools/measure_typing.ts
import { tmpdir } from "node:os";

import { serve } from "./serve.ts";
import { startBrowser } from "./start_browser.ts";

/** Runs in the page. */
function timeOfNextKey(): Promise<number> {
  return new Promise((resolve) => {
    const measure = ({ timeStamp }: KeyboardEvent) => {
      const observer = new MutationObserver(() => {
        if (document.querySelector("#status[aria-busy=true], iframe.loading")) return;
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
const settled = () => page.waitForSelector("body:not(:has(iframe.loading)) #status[aria-busy=false]");

for (const tab of ["ir", "spirv", "reflection", "passes"]) {
  await settled();
  await page.click(`#${tab}`);
  await page.click("#editor ::-p-text(0.1)"); // each digit that is typed into it changes the result
  await settled();
  const times: number[] = [];
  for (let count = 0; count < 40; count++) {
    const waiting = await page.evaluateHandle(`({ time: (${timeOfNextKey.toString()})() })`);
    await page.keyboard.press(count % 2 === 0 ? "7" : "Backspace");
    times.push(await waiting.evaluate((each) => (each as { time: Promise<number> }).time));
  }
  const at = (share: number) => times.toSorted((first, second) => first - second)[share * times.length]?.toFixed(0);
  console.log(`${tab}: median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms`);
}
await browser.close();
server.close();
