// Starts a headless browser: `chromium`, or the Chrome or Firefox that SHEEN_BROWSER names.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";

import { launch, type Browser } from "puppeteer-core";

const program = process.env.SHEEN_BROWSER ?? "chromium";
const isFirefox = /firefox/i.test(basename(program));

export function startBrowser(dark: boolean, downloads: string): Promise<Browser> {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder, program));
  const executablePath = candidates.find(existsSync);
  assert.ok(executablePath, `${program} was not found; install it, or set SHEEN_BROWSER`);
  if (isFirefox) {
    const extraPrefsFirefox = {
      "layout.css.prefers-color-scheme.content-override": dark ? 0 : 1,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
    };
    return launch({ browser: "firefox", executablePath, extraPrefsFirefox });
  }
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-component-update",
    `--blink-settings=preferredColorScheme=${dark ? 0 : 1}`,
  ];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return launch({ executablePath, args, pipe: true, downloadBehavior: { policy: "allow", downloadPath: downloads } });
}
