// Drives a headless browser: `chromium`, or the Chrome or Firefox that SHEEN_BROWSER names.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { launch, type Browser, type Frame, type KeyInput, type Page } from "puppeteer-core";

import { temporaryFolder } from "./common.ts";

const program = process.env.SHEEN_BROWSER ?? "chromium";
export const isFirefox = /firefox/i.test(basename(program));
export const downloads = temporaryFolder();

function start(dark: boolean): Promise<Browser> {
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

const browsers = new Map<boolean, Browser>();
after(() => Promise.all([...browsers.values()].map((browser) => browser.close())));

export interface Screen {
  width?: number;
  height?: number;
  dark?: boolean;
}

/** A test with a new tab, which fails on any error that the page does not catch. */
export function pageTest(
  name: string,
  run: (page: Page) => Promise<void>,
  { width = 1280, height = 800, dark = false }: Screen = {},
): void {
  test(name, async () => {
    const browser = browsers.get(dark) ?? (await start(dark));
    browsers.set(dark, browser);
    const page = await browser.newPage();
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(String(error)));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    try {
      await page.setViewport({ width, height });
      await run(page);
      assert.deepEqual(problems, []);
    } finally {
      await page.close();
    }
  });
}

export const texts = (page: Page | Frame, selector: string) =>
  page.$$eval(selector, (found) => found.map((one) => one.textContent));
export const text = async (page: Page | Frame, selector: string) => (await texts(page, selector)).join("\n");
export const focused = (page: Page) =>
  page.evaluate(() => document.activeElement?.id || document.activeElement?.ariaLabel);

export async function press(page: Page, ...keys: KeyInput[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

export async function pressWith(page: Page, modifier: KeyInput, key: KeyInput): Promise<void> {
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

/** Tries until it no longer throws. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + 30_000; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const expectText = (page: Page | Frame, selector: string, pattern: RegExp) =>
  eventually(async () => assert.match(await text(page, selector), pattern));

/** Whether its first line can be seen without scrolling the page or a pane. */
export const isOnScreen = (page: Page | Frame, selector: string) =>
  page.$eval(selector, (found) => {
    const { left, top } = found.getBoundingClientRect();
    const seen = document.elementFromPoint(Math.max(left, 0) + 12, top + 8);
    return (found.closest(".row") ?? found).contains(seen);
  });

export async function isDark(page: Page | Frame): Promise<boolean> {
  const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  return Number(/\d+/.exec(colour)?.[0]) < 128;
}
