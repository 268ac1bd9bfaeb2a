import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";

import type { Frame, Page } from "puppeteer-core";

import { serve } from "../tools/serve.ts";
import {
  downloads,
  eventually,
  expectText,
  focused,
  isDark,
  isOnScreen,
  pageTest,
  press,
  pressWith,
  text,
  texts,
} from "./browser.ts";
import { outputOf, shaderWith, sheen, temporaryFolder } from "./common.ts";

const { server, url } = await serve(0);
after(() => server.close());

const linkTo = (source: string, settings = "") =>
  `${url}#${settings}&code=${deflateSync(source).toString("base64url")}`;
const settled = (page: Page) => page.waitForSelector("#status[aria-busy=false]");
const lines = (page: Page, editor: string) => text(page, `${editor} .cm-line`);
const expectResult = (page: Page, pattern: RegExp) => expectText(page, "#listing .cm-line", pattern);

async function open(page: Page, source?: string, settings?: string): Promise<void> {
  await page.goto(source === undefined ? url : linkTo(source, settings));
  await settled(page);
}

async function typeAtEnd(page: Page, words: string): Promise<void> {
  await page.focus("#editor .cm-content");
  await pressWith(page, "Control", "End");
  await page.keyboard.type(words);
}

function passView(page: Page): Promise<Frame> {
  return eventually(async () => {
    const frame = await (await page.$("iframe:not(.loading)"))?.contentFrame();
    assert.ok(frame);
    return frame;
  });
}

async function drop(page: Page, name: string, bytes: Uint8Array): Promise<void> {
  await page.evaluate(
    (name, bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      const event = Object.defineProperty(new Event("drop", { bubbles: true, cancelable: true }), "dataTransfer", {
        value: dataTransfer,
      });
      document.querySelector("#editor .cm-content")?.dispatchEvent(event);
    },
    name,
    [...bytes],
  );
}

async function expectDownload(page: Page, name: string, bytes: Uint8Array): Promise<void> {
  await settled(page);
  await page.click("#download");
  await eventually(() => assert.deepEqual(new Uint8Array(readFileSync(join(downloads, name))), bytes));
}

test("the server listens on loopback, and serves only the site", async () => {
  assert.deepEqual(server.address(), { address: "127.0.0.1", family: "IPv4", port: Number(new URL(url).port) });
  assert.equal((await fetch(`${url}sheen.wasm`)).headers.get("Content-Type"), "application/wasm");
  for (const path of ["/../CMakeCache.txt", "/..%2FCMakeCache.txt", "/%", "/missing.js"]) {
    // fetch would resolve the dots before it asked.
    const response = await new Promise<IncomingMessage>((resolve) => get(url, { path }, resolve));
    assert.equal(response.resume().statusCode, 404, path);
  }
});

pageTest("every example compiles, with its own stage", async (page) => {
  await open(page);
  const stages = [];
  for (const title of (await texts(page, "#example option")).slice(1)) {
    await page.select("#example", title);
    await settled(page);
    assert.match(await text(page, "#status"), /^[\d,]+ bytes of SPIR-V in .* ms$/, title);
    stages.push(/EntryPoint (\w+)/.exec(await lines(page, "#listing"))?.[1]);
  }
  assert.deepEqual(stages, ["Fragment", "Fragment", "Vertex", "GLCompute", "RayGenerationKHR"]);
});

pageTest("the result follows typing, the level and the stage", async (page) => {
  await open(page, "#version 450\nlayout(location = 0) out float y;\nvoid main() { float two = 2.0; y = two");
  await typeAtEnd(page, " * 21.0; }");
  await expectResult(page, /Store @y, 42f/);
  await page.select("#level", "off");
  await expectResult(page, /FMul/);
  await page.select("#stage", "vert");
  await expectResult(page, /EntryPoint Vertex/);
});

pageTest("each tab shows its view", async (page) => {
  await open(page, shaderWith("float a = x;\ny = sin(a);"));
  await expectResult(page, /= Sin %/);
  await page.click("#spirv");
  await expectResult(page, /OpExtInst %float %\w+ Sin/);
  await page.click("#reflection");
  await expectResult(page, /"entry_points"/);
  assert.deepEqual(JSON.parse(await lines(page, "#listing")), outputOf(sheen.reflect("a.frag", shaderWith("y = x;"))));
  await page.click("#passes");
  await expectText(await passView(page), "#steps .row", /promote-variables/);
});

pageTest("the pass-by-pass view keeps its step, and leaves the focus in the editor", async (page) => {
  await open(page, shaderWith("float a = x;\ny = sin(a);"), "view=passes");
  await (await passView(page)).click("#steps-1");
  await typeAtEnd(page, "// more");
  await eventually(async () => assert.match(await text(await passView(page), "#source .row"), /\/\/ more/));
  assert.equal(await text(await passView(page), "#step-name"), "IR after promote-variables");
  assert.equal(await focused(page), "Shader source");
  await page.select("#level", "off");
  await expectText(await passView(page), "#steps .row", /^input\d+$/);
});

pageTest("errors and warnings are marked in place", async (page) => {
  await open(page, shaderWith("/* é😀 */ y = missing;\n#line 100\ny = absent;", "#extension GL_none : warn"));
  assert.deepEqual(await texts(page, ".cm-lintRange-error"), ["missing", "absent"]);
  assert.match(await text(page, ".cm-lintRange-warning"), /GL_none/);
  assert.equal(await text(page, "#status"), "2 errors, 1 warning");
  assert.ok(await page.$("#download:disabled"));
  for (const entry of [3, 2]) {
    await page.click(`#problems li:nth-child(${entry}) button`);
    await page.keyboard.type("x");
    await settled(page);
  }
  assert.match(await text(page, "#status"), /bytes.*1 warning$/);
  assert.deepEqual(await texts(page, ".cm-lintRange-error"), []);
});

pageTest("the list of errors does not cover the line that is being typed", async (page) => {
  await open(page, shaderWith(`y = x;${"\n".repeat(60)}`));
  await typeAtEnd(page, "nonsense");
  await expectText(page, "#status", /error/);
  await eventually(async () => assert.ok(await isOnScreen(page, "#editor .cm-activeLine")));
});

pageTest("lint's findings are marked as warnings, with their reasons", async (page) => {
  await open(page, shaderWith("float unset;\ny = x * unset;"));
  assert.deepEqual(await texts(page, ".cm-lintRange-warning"), ["unset"]);
  assert.match(await text(page, "#problems li"), /before it is written \[uninitialized\].*declared here/s);
  assert.match(await text(page, "#status"), /bytes.*1 warning$/);
});

pageTest("a dropped module is optimised and downloaded, and its IR can be edited", async (page) => {
  const module = outputOf(sheen.compile("a.frag", shaderWith("float a = 2.0; y = a * 4.0;"), { level: "off" }));
  await open(page);
  await drop(page, "dropped.spv", module);
  await expectResult(page, /Store @y, 8f/);
  assert.match(await lines(page, "#editor"), /^sir 1.*FMul/s);
  await expectDownload(page, "dropped.opt.spv", outputOf(sheen.optimise(module)));
  await typeAtEnd(page, "nonsense");
  await expectText(page, ".cm-lintRange-error", /^n/);
});

pageTest("a file that is dragged into the pass-by-pass view can be dropped there", async (page) => {
  await open(page, shaderWith("y = x;"), "view=passes");
  const view = await passView(page);
  await view.evaluate(() => {
    window.dispatchEvent(Object.assign(new Event("dragenter"), { dataTransfer: { types: ["Files"] } }));
  });
  await page.waitForSelector("#drop", { visible: true });
  await page.mouse.move(900, 400);
  await page.waitForSelector("#drop", { hidden: true });
});

pageTest("a damaged module is refused, and loses nothing", async (page) => {
  const source = shaderWith("y = x;");
  await open(page, source);
  await drop(page, "cut.spv", outputOf(sheen.compile("a.frag", source)).subarray(0, 100));
  await expectText(page, "#notice", /Cannot open cut.spv: \w/);
  assert.equal(await lines(page, "#editor"), source);
  await expectDownload(page, "shader.frag.spv", outputOf(sheen.compile("a.frag", source)));
});

pageTest("a source file opens with its stage, and Undo brings back what it replaced", async (page) => {
  const path = join(temporaryFolder(), "empty.comp.glsl");
  writeFileSync(path, "#version 450\r\nvoid main() {}\r\n");
  await open(page, shaderWith("y = x; // mine"));
  await (await page.$("input#picker"))?.uploadFile(path);
  await expectResult(page, /GLCompute/);
  assert.equal(await text(page, "#file"), "empty.comp");
  await page.focus("#editor .cm-content");
  await pressWith(page, "Control", "z");
  assert.match(await lines(page, "#editor"), /mine/);
});

pageTest("a link holds the source and the settings, and a reload loses nothing", async (page) => {
  await open(page, shaderWith("y = x; // é😀 #&="), "stage=vert&level=size&view=spirv");
  await typeAtEnd(page, "// typed");
  assert.equal(await page.evaluate(() => location.hash), "");
  const shown = () => text(page, "#editor .cm-line, :checked, [aria-selected=true]");
  const before = await shown();
  await page.reload();
  await settled(page);
  assert.equal(await shown(), before);

  await page.click("#share");
  await expectText(page, "#notice", /holds the source/);
  const link = await page.evaluate(() => location.href);
  await page.select("#example", "Mandelbrot set");
  await page.goto("about:blank");
  await page.goto(link);
  await settled(page);
  assert.equal(await shown(), before);
});

pageTest("a link that is cut short, or unpacks without end, is refused", async (page) => {
  for (const link of [linkTo(shaderWith("y = x;")).slice(0, -9), linkTo(" ".repeat(20 << 20))]) {
    await page.goto("about:blank");
    await page.goto(link);
    await expectText(page, "#notice", /damaged/);
    await expectText(page, "#status", /bytes/);
  }
});

pageTest("nothing leaves the page, and markup stays text", async (page) => {
  const requests: string[] = [];
  const note = ({ method, url }: { method?: string | undefined; url?: string | undefined }) =>
    requests.push(`${method} ${url}`);
  server.on("request", note);
  const markup = "</script><img src=leak>";
  await open(page, `#version 450\n#error ${markup}\n`, `name=${encodeURIComponent(markup)}`);
  assert.match(await text(page, "#problems"), /<img src=leak>/);
  assert.equal(await text(page, "#file"), `${markup}.frag`);
  await page.goto(linkTo(shaderWith(`y = x; // ${markup}`), "view=passes"));
  await expectText(await passView(page), "#source .row", /<img src=leak>/);
  await page.click("#share");
  await expectText(page, "#notice", /holds the source/);
  server.off("request", note);
  assert.ok(requests.includes("GET /sheen.wasm"));
  assert.deepEqual(
    requests.filter((request) => !/^GET \/(main.js|worker.js|style.css|icon.svg|sheen.wasm)?$/.test(request)),
    [],
  );
  const policy = await page.$eval("meta[http-equiv]", (meta) => meta.content);
  assert.match(policy, /^default-src 'none';.* connect-src 'self';/);
});

pageTest("a runaway compile ends on Stop, and on an edit", async (page) => {
  // This worker never finishes a job that mentions "forever", however quick the compiler is.
  await page.evaluateOnNewDocument(() => {
    const original = Reflect.get(Worker.prototype, "postMessage") as (message: unknown) => void;
    Worker.prototype.postMessage = function (message: { input?: unknown }) {
      if (!String(message.input).includes("forever")) original.call(this, message);
    };
  });
  await open(page, shaderWith("y = x;"));
  await typeAtEnd(page, "// forever");
  await (await page.waitForSelector("#stop", { visible: true }))?.click();
  await expectText(page, "#status", /Stopped/);
  assert.ok(await page.$("#download:disabled"));
  await typeAtEnd(page, "!");
  await expectText(page, "#status", /Compiling/);
  await press(page, "Backspace", "Backspace");
  await expectText(page, "#status", /bytes/);
  await eventually(() => assert.ok(page.workers().length <= 1));
});

pageTest("works by keyboard", async (page) => {
  await open(page);
  await page.focus("#example");
  for (const next of ["stage", "level", "open", "download", "share", "Shader source", "ir"]) {
    await press(page, "Tab");
    assert.equal(await focused(page), next);
  }
  await press(page, "ArrowRight");
  await expectResult(page, /OpCapability/);
  await press(page, "Tab");
  assert.equal(await focused(page), "Result");
});

for (const dark of [false, true]) {
  pageTest(
    `follows a ${dark ? "dark" : "light"} colour scheme`,
    async (page) => {
      await open(page, shaderWith("y = x;"), "view=passes");
      assert.equal(await isDark(page), dark);
      assert.equal(await isDark(await passView(page)), dark);
    },
    { dark },
  );
}

pageTest(
  "fits a phone",
  async (page) => {
    await open(page);
    for (const part of ["#example", "#level", "#share", "#editor .cm-line", "#passes", "#listing .cm-line", "#status"])
      assert.ok(await isOnScreen(page, part), part);
    assert.deepEqual(await page.$eval("html", (root) => [root.scrollWidth, root.scrollHeight]), [360, 640]);
    await page.click("#passes");
    assert.ok(await isOnScreen(await passView(page), "#ir .current"));
  },
  { width: 360, height: 640 },
);
