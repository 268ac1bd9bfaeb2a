import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import type { Browser, Frame, KeyInput, Page } from "puppeteer-core";

import { startBrowser } from "../tools/start_browser.ts";
import { temporaryFolder } from "./common.ts";

export const downloads = temporaryFolder();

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
    const browser = browsers.get(dark) ?? (await startBrowser(dark, downloads));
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
