// The page of `sheen explain`.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import type { Page } from "puppeteer-core";
import type { Input } from "sheen";

import { eventually, expectText, focused, isDark, isOnScreen, pageTest, press, text, texts } from "./browser.ts";
import { outputOf, shaderWith, sheen, temporaryFolder } from "./common.ts";

const file = join(temporaryFolder(), "page.html");
const gain = "float gain(float x) {\n  if (x < 0.0) return 0.0;\n  return exp2(x);\n}\n";
const including = shaderWith("y = gain(x) + sin(x);", '#include "gain.glsl"');
const looping = shaderWith("y = 0.0;\nfor (int i = 0; i < int(x); i++) y += 1.0;\nwhile (y > x) y -= 2.0;");
// The first step changes only the end of this, far below line 5.
const long = shaderWith(`y = tan(x);\n${"y += cos(y);\n".repeat(30)}float last = y;\ny = last * tan(last);`);

async function explain(page: Page, source: Input, path = "a.frag"): Promise<void> {
  writeFileSync(file, outputOf(sheen.explain(path, source, { include: () => gain })));
  await page.goto(pathToFileURL(file).href);
}

async function find(page: Page, words: string): Promise<void> {
  await press(page, "/");
  await page.keyboard.type(words);
}

/** A row may be wider than its pane, so this clicks near its start. */
async function clickRow(page: Page, selector: string): Promise<void> {
  const { x, y } = await page.$eval(selector, (row) => {
    row.scrollIntoView({ block: "nearest", inline: "start" });
    const { x, y } = row.getBoundingClientRect();
    return { x, y };
  });
  await page.mouse.click(x + 20, y + 10);
}

async function clickInstruction(page: Page, word: string): Promise<void> {
  const id = await page.$$eval(
    "#ir .row",
    (rows, word) => rows.find((row) => row.textContent.includes(word))?.id,
    word,
  );
  await clickRow(page, `#${id}`);
}

pageTest("links lines both ways, across files", async (page) => {
  await explain(page, including);
  await press(page, "End", "v", "v");
  await clickRow(page, "#source-4");
  assert.match(await text(page, "#ir .linked"), /Sin/);
  assert.doesNotMatch(await text(page, "#ir .linked"), /Exp2/);
  await clickInstruction(page, "Exp2");
  assert.match(await text(page, "#source .linked"), /return exp2\(x\);/);
  assert.equal(await text(page, "#file :checked"), "gain.glsl");
});

pageTest("names the file of a line that is not in the open one", async (page) => {
  await explain(page, including);
  await press(page, "End", "v", "v");
  const placeOf = (word: string) =>
    page.$$eval(
      "#ir .row",
      (rows, word) => rows.find((row) => row.textContent.includes(word))?.firstChild?.textContent,
      word,
    );
  assert.deepEqual([await placeOf("Sin"), await placeOf("Exp2")], ["5", "gain.glsl:3"]);
  await page.select("#file", "gain.glsl");
  assert.deepEqual([await placeOf("Sin"), await placeOf("Exp2")], ["a.frag:5", "3"]);
});

for (const language of ["GLSL", "SPIR-V"]) {
  pageTest(`marks the loop of a \`for\` and of a \`while\`, in ${language}`, async (page) => {
    const module = outputOf(sheen.compile("a.frag", looping, { level: "off", debugInfo: true }));
    await (language === "GLSL" ? explain(page, looping) : explain(page, module, "a.spv"));
    for (const end of ["Home", "End"] as const) {
      await page.focus("#steps");
      await press(page, end);
      for (const row of ["#source-5", "#source-6"]) {
        await clickRow(page, row);
        assert.match(await text(page, "#ir .linked"), /\bloop\b/);
      }
    }
  });
}

pageTest("works by keyboard", async (page) => {
  await explain(page, including);
  await press(page, "]");
  assert.notEqual(await text(page, "#step-name"), "IR as read");
  await press(page, "n");
  assert.equal((await texts(page, "#ir .current:is(.added, .removed)")).length, 1);
  await press(page, "v");
  assert.match(await text(page, "#ir .gap"), /\d+ unchanged/);
  await press(page, "[");
  await find(page, "exp2");
  await press(page, "Escape");
  assert.match(await text(page, "#ir:focus .current"), /Exp2/);
  await press(page, "Enter");
  assert.match(await text(page, "#ir .current.linked"), /return/);
  await page.focus("#link");
  for (const id of ["steps", "unmark", "file", "source", "view", "ir", "find", "searched"]) {
    await press(page, "Tab");
    assert.equal(await focused(page), id);
  }
});

async function explainChangesOnly(page: Page): Promise<void> {
  await explain(page, long);
  await press(page, "]", "v");
  assert.doesNotMatch(await text(page, "#ir .row"), /Cos/);
}

pageTest("Find unfolds what Changes only has folded away", async (page) => {
  await explainChangesOnly(page);
  await find(page, "cos");
  assert.match(await text(page, "#matches"), /^\d+ of 30$/);
  assert.match(await text(page, "#ir .current"), /Cos/);
  assert.ok((await texts(page, "#ir .gap")).length > 0);
});

pageTest("Enter unfolds the instructions of the marked line", async (page) => {
  await explainChangesOnly(page);
  await clickRow(page, "#source-15");
  await press(page, "[", "]");
  assert.equal(await text(page, "#ir .linked"), "");
  await press(page, "Enter");
  assert.equal(await text(page, "#ir .current.linked .gutter"), "16");
});

pageTest("a click unfolds a gap", async (page) => {
  await explainChangesOnly(page);
  const gaps = await texts(page, "#ir .gap");
  await clickRow(page, "#ir .gap");
  assert.ok(!(await texts(page, "#ir .gap")).includes(gaps[0] ?? ""));
});

pageTest("a search is highlighted and counted, and outlives Escape", async (page) => {
  await explain(page, long);
  await find(page, "= tan %");
  assert.equal(await text(page, "#matches"), "1 of 2");
  await press(page, "Enter");
  assert.equal(await text(page, "#matches"), "2 of 2");
  assert.ok(await isOnScreen(page, "#ir .current"));
  await press(page, "Escape");
  assert.equal(await focused(page), "ir");
  assert.equal(await page.$eval("input", (box) => box.value), "= tan %");
  assert.equal(await text(page, "#ir .current mark"), "= Tan %");
  await find(page, "(.*");
  assert.equal(await text(page, "#matches"), "Not found");
});

pageTest("the box names the pane that it searches, which scrolls sideways to a match", async (page) => {
  await explain(page, shaderWith(`y = x;${" ".repeat(400)}// needle`));
  assert.match(await text(page, "#searched :checked"), /in the IR/);
  await clickRow(page, "#source-0");
  await find(page, "needle");
  assert.match(await text(page, "#searched :checked"), /in the source/);
  assert.ok(await isOnScreen(page, "#source mark"));
  await page.select("#searched", "ir");
  assert.equal(await text(page, "#matches"), "Not found");
});

pageTest("a pass in the table leads to its steps", async (page) => {
  await explain(page, including);
  await page.click("[data-pass=simplify] td:nth-child(2)");
  assert.equal(await text(page, "#step-name"), "IR after simplify");
  await page.focus("[data-pass=inline] button");
  await press(page, "Enter");
  assert.equal(await text(page, "#step-name"), "IR after inline");
  await page.click("[data-pass=unroll]");
  assert.equal(await text(page, "#status"), "unroll changed nothing");
});

pageTest("shortcuts work after a drop-down is used", async (page) => {
  await explain(page, including);
  for (const choice of ["#view", "#file", "#searched"]) {
    await page.focus(choice);
    await press(page, "ArrowDown", "]");
    assert.notEqual(await text(page, "#step-name"), "IR as read");
    await press(page, "[");
    assert.equal(await text(page, "#step-name"), "IR as read");
  }
});

pageTest("a marked line does not hide the step's diff", async (page) => {
  await explain(page, long);
  await clickRow(page, "#source-15");
  await press(page, "]");
  assert.ok(await isOnScreen(page, "#ir .current:is(.added, .removed)"));
  assert.equal(await text(page, "#source .linked .gutter"), "16");
});

pageTest("a line can be unmarked", async (page) => {
  await explain(page, looping);
  for (const unmark of [() => clickRow(page, "#source-4"), () => press(page, "Escape"), () => page.click("#unmark")]) {
    await clickRow(page, "#source-4");
    assert.notEqual(await text(page, ".linked"), "");
    await unmark();
    assert.equal(await text(page, ".linked"), "");
  }
});

pageTest("a step has a link", async (page) => {
  await explain(page, including);
  await page.select("#file", "gain.glsl");
  await clickRow(page, "#source-2");
  await press(page, "]", "]", "v");
  const shown = () => text(page, "#step-name, #source .linked, #view :checked, #file :checked");
  const before = await shown();
  const link = await page.$eval("a", (anchor) => anchor.href);
  assert.match(link, /#step=2&view=changes&file=\d&line=3$/);
  await eventually(async () => assert.equal(await page.evaluate(() => location.href), link));
  await page.goto("about:blank");
  await page.goto(link);
  assert.equal(await shown(), before);
  await page.evaluate(() => (location.hash = "step=0&view=x&file=99&line=-1"));
  await expectText(page, "#step-name", /IR as read/);
});

for (const [width, height] of [
  [870, 630],
  [700, 800],
  [360, 640],
] as const) {
  pageTest(
    `at ${width} px, the result of a click is on screen`,
    async (page) => {
      await explain(page, long);
      for (const target of ["#steps-1", "#chart", "[data-pass=promote-variables]", "#source-4"]) {
        await page.click(target);
        assert.ok(await isOnScreen(page, "#ir .current"), target);
      }
      assert.ok(await isOnScreen(page, "#source .linked"));
      assert.deepEqual(await page.$eval("html", (root) => [root.scrollWidth, root.scrollHeight]), [width, height]);
    },
    { width, height },
  );
}

for (const dark of [false, true]) {
  pageTest(
    `follows a ${dark ? "dark" : "light"} colour scheme`,
    async (page) => {
      await explain(page, including);
      assert.equal(await isDark(page), dark);
    },
    { dark },
  );
}

pageTest("shows markup as text", async (page) => {
  const markup = "</script><!--<script><img src=x>&amp;{{data}}";
  const name = "<img src=x>&.comp";
  await explain(page, Buffer.from(`#version 450\n// ${markup} \xff\xc3\nvoid main() {}\n`, "latin1"), name);
  assert.equal(await text(page, "h1"), name);
  assert.equal(await text(page, "#source-1 > :last-child"), `// ${markup} \ufffd\ufffd`);
  await clickRow(page, "#source-1");
  await find(page, "<img src=x>");
  assert.equal(await text(page, "mark"), "<img src=x>");
  assert.equal((await texts(page, "img")).length, 0);
});

// Symbols differ between a page and a listing, but which of them are the same must not.
function renamed(listing: string): string {
  const numbers = new Map<string, number>();
  const number = (symbol: string) => String(numbers.get(symbol) ?? numbers.set(symbol, numbers.size).get(symbol));
  return listing
    .slice(listing.indexOf("\nfn "))
    .trim()
    .replace(/[%@^][\w.]+/g, number);
}

pageTest(
  "has diffs that add up to the optimised shader, and few rows in the document, on a heavy shader",
  async (page) => {
    const names = Array.from({ length: 100 }, (_, index) => `f${index}`);
    const functions = names.map(
      (name, index) => `float ${name}(float x) {
      vec2 parts[2] = vec2[](vec2(x), vec2(${index}.5));
      for (int i = 0; i < int(x); i++) { if (x > parts[1].y) return x; x = sin(x) * parts[0].x; }
      return x * 1.0;
    }`,
    );
    const calls = names.map((name) => `y = ${name}(y) + ${name}(x);`);
    const module = outputOf(
      sheen.compile("a.frag", shaderWith(`y = x;\n${calls.join("\n")}`, functions.join("\n")), { level: "off" }),
    );
    await explain(page, module, "heavy.spv");
    assert.ok(Number(await page.evaluate("steps.length")) > 300);
    const last = String(await page.evaluate(`listingBefore(steps.length).map(textOf).join("\\n")`));
    assert.equal(renamed(last), renamed(outputOf(sheen.optimise(module, { format: "sir" }))));
    await press(page, "End", "[", "n");
    assert.match(await text(page, "#source .linked"), /\w/);
    assert.ok((await texts(page, ".row")).length < 200);
  },
);
