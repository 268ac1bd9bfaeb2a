// The tarball of `npm pack`, installed in an empty folder.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { packageFolder, root } from "../tools/paths.ts";
import { isOptimised, outputOf, shaderWith, sheen, temporaryFolder } from "./common.ts";

const cwd = temporaryFolder();
const npm = (...words: string[]) => execFileSync("npm", [...words, "--silent"], { cwd, encoding: "utf8" }).trim();
const tarball = npm("pack", packageFolder);
npm("install", "--offline", "--no-audit", "--prefix", cwd, tarball);

const read = (name: string) => new Uint8Array(readFileSync(join(cwd, name)));
function write(name: string, contents: string | Uint8Array): void {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), contents);
}

function run(line: string, status = 0, input: Uint8Array | string = "") {
  const result = spawnSync(join(cwd, "node_modules/.bin/sheen"), line.split(" "), {
    cwd,
    input,
    env: { ...process.env, TERM: "xterm" },
  });
  assert.equal(result.status, status, result.stderr.toString());
  return { output: new Uint8Array(result.stdout), text: result.stdout.toString(), messages: result.stderr.toString() };
}

const source = shaderWith("float a = x; y = sin(a);");
const module = outputOf(sheen.compile("a.frag", source));
write("a.frag", source);

test("the tarball has at most 1.2 MB", { skip: !isOptimised && "this build is not optimised" }, () => {
  assert.ok(statSync(join(cwd, tarball)).size <= 1_200_000);
});

test("a TypeScript program passes its types, and runs", () => {
  write(
    "use.mts",
    `import { load } from "sheen";
    const sheen = await load();
    const result = sheen.compile("a.frag", ${JSON.stringify(source)});
    const bytes: Uint8Array | undefined = result.output;
    // @ts-expect-error: assembly is text
    sheen.optimise(new Uint8Array(), { format: "spvasm" }).output?.byteLength;
    console.log(bytes?.length);`,
  );
  execFileSync(join(root, "web/node_modules/.bin/tsc"), ["--strict", "--module", "nodenext", "use.mts"], {
    cwd,
    stdio: "inherit",
  });
  assert.equal(Number(execFileSync("node", ["use.mjs"], { cwd, encoding: "utf8" })), module.length);
});

test("the command compiles a file, with or without the word opt", () => {
  run("a.frag -o a.spv");
  assert.deepEqual(read("a.spv"), module);
  assert.match(run("opt -O0 a.frag --emit=sir -o -").text, /%a: ptr<Function, f32> = Variable/);
  assert.equal(run("--version").text, `sheen ${sheen.version}\n`);
  assert.equal(run("lint a.frag").text, "");
  assert.match(run("lint - --stage frag", 1, shaderWith("y = x / 0.0;")).text, /\[division-by-zero\]/);
  assert.match(run("--help").text, /sheen opt.*--out-dir/s);
});

test("arguments can come from a response file", () => {
  write("words.rsp", 'a.frag\r\n-o "two words.spv"\r\n');
  run("@words.rsp");
  assert.deepEqual(read("two words.spv"), module);
});

test("the standard streams carry bytes", () => {
  assert.deepEqual(run("- -o -", 0, outputOf(sheen.compile("a.frag", source, { level: "off" }))).output, module);
});

test("pipes can be named as files", () => {
  const line = "cat a.frag | node_modules/.bin/sheen --stage frag /dev/stdin -o /dev/stdout | cat";
  assert.deepEqual(new Uint8Array(execFileSync("sh", ["-c", line], { cwd })), module);
});

test("a folder is compiled with includes and a depfile", () => {
  write("shaders/é/b.frag", shaderWith("float a = X; y = sin(a);", "#include <x.h>"));
  write("headers/x.h", "#define X x");
  run("shaders --out-dir out -j 4 -I headers --depfile out.d");
  assert.deepEqual(read("out/é/b.frag.spv"), module);
  assert.match(readFileSync(join(cwd, "out.d"), "utf8"), /b.frag.spv: shaders\/é\/b.frag.*headers\/x.h/s);
});

test("permutations get a manifest", () => {
  write("p.frag", shaderWith("y = N;"));
  run("p.frag --permute N=1,2 --out-dir permuted");
  assert.equal(readdirSync(join(cwd, "permuted")).length, 3);
});

test("an output is replaced through a link, and keeps its permissions", () => {
  writeFileSync(join(cwd, "real.spv"), "old", { mode: 0o600 });
  symlinkSync("real.spv", join(cwd, "link.spv"));
  run("a.frag -o link.spv");
  assert.deepEqual(read("real.spv"), module);
  assert.equal(readlinkSync(join(cwd, "link.spv")), "real.spv");
  assert.equal(statSync(join(cwd, "real.spv")).mode & 0o777, 0o600);
});

test("what only the native program has is named", () => {
  assert.match(run("reflect a.frag", 2).messages, /only the native program has `sheen reflect`/);
  assert.match(run("a.frag --validate -o none.spv", 1).messages, /SPIRV-Tools, which only the native program has/);
  write("test/a.frag", source);
  run("test --out-dir tested");
  assert.deepEqual(read("tested/a.frag.spv"), module);
});

test("an error has its status and no colours, and loses nothing", () => {
  write("bad.frag", shaderWith("y = z;"));
  write("kept.spv", module);
  assert.match(run("bad.frag -o kept.spv", 1).messages, /^bad.frag:5:5: error: /);
  assert.deepEqual(read("kept.spv"), module);
  assert.match(run("missing.frag -o none.spv", 1).messages, /missing.frag.*No such file/);
  assert.ok(!existsSync(join(cwd, "none.spv")));
  assert.match(run("a.frag -o a.frag", 1).messages, /will not write/);
  assert.match(run("a.frag --nonsense", 2).messages, /--nonsense/);
  assert.match(run("- --stage frag -o none.spv", 1, shaderWith(`y = ${"(".repeat(100_000)}x;`)).messages, /nest/);
});
