// Drives headless Chromium over its DevTools pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";

export async function openBrowser(profileFolder) {
  const flags = [
    ...["--headless", "--remote-debugging-pipe", `--user-data-dir=${profileFolder}`, "--disable-gpu", "--no-first-run"],
    ...["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
  ];
  const child = spawn(process.env.CHROMIUM ?? "chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const waiting = new Map(); // by the id of a command, or the name of an event
  const problems = [];
  let unread = "";
  child.stdio[4].setEncoding("utf8").on("data", (chunk) => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) {
      if (["Runtime.exceptionThrown", "Log.entryAdded"].includes(message.method)) problems.push(message.params);
      waiting.get(message.id ?? message.method)?.(message);
    }
  });
  const next = (key) => new Promise((resolve) => waiting.set(key, resolve));

  let id = 0;
  let sessionId;
  async function send(method, params = {}) {
    child.stdio[3].write(JSON.stringify({ id: ++id, sessionId, method, params }) + "\0");
    const { result, error } = await next(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  for (const domain of ["Page", "Runtime", "Log"]) await send(`${domain}.enable`);
  await send("Emulation.setFocusEmulationEnabled", { enabled: true });

  return {
    problems,
    resize: (width, height) => send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false }),
    prefer: (value) => send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] }),
    open: (path) => Promise.all([next("Page.loadEventFired"), send("Page.navigate", { url: pathToFileURL(path).href })]),
    screenshot: async () => Buffer.from((await send("Page.captureScreenshot")).data, "base64"),
    async evaluate(expression) {
      const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, returnByValue: true });
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    },
    async press(...keys) {
      for (const key of keys) {
        const text = key.length === 1 ? key : undefined;
        for (const type of ["keyDown", "keyUp"]) await send("Input.dispatchKeyEvent", { type, key, text });
      }
    },
    async click(selector) {
      const { x, y } = await this.evaluate(`document.querySelector("${selector}").getBoundingClientRect().toJSON()`);
      for (const type of ["mousePressed", "mouseReleased"]) {
        await send("Input.dispatchMouseEvent", { type, x: x + 8, y: y + 8, button: "left", clickCount: 1 });
      }
    },
    close() {
      child.kill();
      return once(child, "exit");
    },
  };
}
