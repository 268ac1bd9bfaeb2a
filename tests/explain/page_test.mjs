// Tests the page of `sheen explain` in Chromium: node tests/explain/page_test.mjs build/sheen
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { openBrowser } from "./browser.mjs";

const program = resolve(process.argv[2] ?? "build/sheen");
const folder = mkdtempSync(join(tmpdir(), "sheen-page-"));
const browser = await openBrowser(join(folder, "profile"));
const sheen = (...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
const save = (name, text) => writeFileSync(join(folder, name), text);

async function explain(...words) {
  sheen("explain", ...words, "-o", "page.html");
  await browser.open(join(folder, "page.html"));
}
const texts = (selector) => browser.evaluate(`[...document.querySelectorAll("${selector}")].map((one) => one.textContent)`);
const text = async (selector) => (await texts(selector)).join("\n");

// Symbols differ between a page and `sheen print`, but which of them are the same must not.
function renamed(listing) {
  const numbers = new Map();
  const number = (symbol) => numbers.get(symbol) ?? numbers.set(symbol, numbers.size).get(symbol);
  return listing.slice(listing.indexOf("\nfn ")).trim().replace(/[%@^][\w.]+/g, number);
}
async function expectDiffsToAddUp(...words) {
  const last = await browser.evaluate(`listingBefore(steps.length).map(textOf).join("\\n")`);
  assert.equal(renamed(last), renamed(sheen("print", ...words)));
}

save("gain.glsl", "float gain(float x) {\n  if (x < 0.0) return 0.0;\n  return exp2(x);\n}\n");
save(
  "a.frag",
  `#version 450
#include "gain.glsl"
layout(location = 0) in float level;
layout(location = 0) out vec4 colour;
void main() {
  colour = vec4(gain(level) + sin(level));
}
`,
);

const tests = {
  async "links lines both ways, across files"() {
    await explain("a.frag");
    await browser.press("End", "v", "v");
    await browser.click("#source-5");
    assert.match(await text("#ir .linked"), /Sin/);
    assert.doesNotMatch(await text("#ir .linked"), /Exp2/);
    const row = await browser.evaluate(`irList.items.findIndex((row) => textOf(row.line).includes("Exp2"))`);
    await browser.click(`#ir-${row}`);
    assert.match(await text("#source .linked"), /return exp2\(x\);/);
    assert.equal(await text("#file :checked"), "gain.glsl");
  },

  async "works by keyboard"() {
    await explain("a.frag");
    await browser.press("]");
    assert.notEqual(await text("#step-name"), "IR as read");
    await browser.press("n");
    assert.equal((await texts("#ir .current:is(.added, .removed)")).length, 1);
    await browser.press("v");
    assert.match(await text("#ir .gap"), /\d+ unchanged/);
    await browser.press("[", "/", ..."exp2", "Enter", "Escape");
    assert.match(await text("#ir:focus .current"), /Exp2/);
    await browser.press("Enter");
    assert.match(await text("#ir .current.linked"), /return/);
    const visited = new Set();
    for (let count = 0; count < 9; count++) {
      await browser.press("Tab");
      visited.add(await browser.evaluate("document.activeElement.id"));
    }
    for (const id of ["passes", "steps", "file", "source", "view", "ir", "find"]) assert.ok(visited.has(id), id);
  },

  async "follows the colour scheme"() {
    await explain("a.frag");
    for (const scheme of ["dark", "light"]) {
      await browser.prefer(scheme);
      const red = await browser.evaluate(`getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]`);
      assert.equal(Number(red) < 128, scheme === "dark");
    }
  },

  async "shows markup as text"() {
    const markup = "</script><!--<script><img src=x>&amp;{{data}}";
    const name = "<img src=x>&.comp";
    save(name, Buffer.from(`#version 450\n// ${markup} \xff\xc3\nvoid main() {}\n`, "latin1"));
    await explain(name);
    assert.equal(await text("h1"), name);
    assert.equal(await text("#source-1 > :last-child"), `// ${markup} \ufffd\ufffd`);
    assert.equal((await texts("img")).length, 0);
  },

  async "has diffs that add up to the optimised shader, and few rows in the document, on a heavy shader"() {
    const names = Array.from({ length: 300 }, (_, index) => `f${index}`);
    const body = (name, index) => `float ${name}(float x) {
      vec2 parts[2] = vec2[](vec2(x), vec2(${index}.5));
      for (int i = 0; i < int(x); i++) { if (x > parts[1].y) return x; x = sin(x) * parts[0].x; }
      return x * 1.0;
    }`;
    const calls = names.map((name) => `y = ${name}(y) + ${name}(x);`);
    save("heavy.frag", ["#version 450", "layout(location = 0) in float x;", "layout(location = 0) out float y;",
                        ...names.map(body), "void main() { y = x;", ...calls, "}"].join("\n"));
    sheen("opt", "-O0", "heavy.frag", "-o", "heavy.spv");
    await explain("heavy.spv");
    assert.ok((await browser.evaluate("steps.length")) > 900);
    await expectDiffsToAddUp("-O", "heavy.spv");
    await browser.press("End", "[", "n");
    assert.match(await text("#source .linked"), /\w/);
    assert.ok((await texts(".row")).length < 200);
  },
};

try {
  await browser.resize(1280, 800);
  for (const [name, test] of Object.entries(tests)) {
    await test();
    assert.deepEqual(browser.problems, []);
    console.log(`ok: ${name}`);
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
