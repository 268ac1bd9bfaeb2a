import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import type { IncludeRequest, Options, Result } from "sheen";

import { packageFolder } from "../tools/paths.ts";
import { load, isOptimised, outputOf, shaderWith, sheen } from "./common.ts";

const plain = shaderWith("float two = 2.0; y = two * 21.0;");
const plainModule = outputOf(sheen.compile("a.frag", plain));
const irOf = (source: string, options: Options = {}) =>
  outputOf(sheen.compile("a.frag", source, { ...options, format: "sir" }));

function expectError(result: Result<unknown>, pattern: RegExp): void {
  assert.equal(result.ok, false);
  assert.equal(result.output, undefined);
  assert.match(result.diagnostics.map(({ text }) => text).join(""), pattern);
  assert.deepEqual(sheen.compile("a.frag", plain).output, plainModule);
}

test("compiles to each format", () => {
  assert.equal(new Uint32Array(plainModule.buffer)[0], 0x07230203);
  assert.equal(plainModule.buffer.byteLength, plainModule.length);
  assert.match(irOf(plain), /Store @y, 42f/);
  assert.match(outputOf(sheen.compile("a.frag", plain, { format: "spvasm" })), /OpStore %y %float_42\n/);
  assert.equal(sheen.compile("a.sir", irOf(plain), { format: "sir" }).output, irOf(plain));
});

test("optimises a module, as bytes, words or part of a buffer", () => {
  const module = outputOf(sheen.compile("a.frag", plain, { level: "off" }));
  assert.ok(module.length > plainModule.length);
  for (const input of [
    module,
    module.buffer,
    new Uint32Array(module.buffer),
    new Uint8Array([0, ...module]).subarray(1),
  ])
    assert.deepEqual(outputOf(sheen.optimise(input)), plainModule);
});

test("each option has its effect", () => {
  assert.match(irOf(plain, { stage: "vert" }), /EntryPoint Vertex/);
  assert.match(irOf(plain, { level: "off" }), /FMul %/);
  assert.match(irOf(plain, { passes: ["promote-variables"] }), /FMul 2f, 21f/);
  assert.match(irOf(plain, { targetEnv: "vulkan1.3" }), /spirv 1.6/);
  assert.match(irOf(plain, { debugInfo: true }), /DebugSource/);
  assert.doesNotMatch(irOf(plain, { stripDebug: true }), /@y/);
  assert.match(irOf(shaderWith("y = x + 0.0;"), { exactFloat: true }), /FAdd/);
  assert.match(irOf(plain, { flags: ["--stage=vert"], stage: undefined }), /EntryPoint Vertex/);
  const defines = { A: 40, B: "1 + A", C: true, D: false, E: undefined };
  assert.match(irOf(shaderWith("#ifndef E\ny = B + C + D;\n#endif"), { defines }), /42f/);

  const warned = shaderWith("", "#extension GL_none : warn");
  const severities = (warnings: Options["warnings"]) =>
    sheen.compile("a.frag", warned, { warnings }).diagnostics.map((each) => each.severity);
  assert.deepEqual([severities("report"), severities("hide"), severities("error")], [["warning"], [], ["error"]]);
});

test("specialises by name and by id", () => {
  const source = shaderWith(
    "y = on ? scale : 0.0;",
    "layout(constant_id = 0) const bool on = false; layout(constant_id = 7) const float scale = 3.0;",
  );
  const specialized = (values: Record<string, number | boolean>, freeze = false) =>
    outputOf(sheen.specialize("a.frag", source, values, { format: "sir", freeze }));
  assert.match(specialized({ on: true, 7: 0.5 }), /Store @y, 0.5f/);
  assert.match(specialized({ on: true }), /Store @y, @scale/);
  assert.match(specialized({ on: true }, true), /Store @y, 3f/);
  expectError(sheen.specialize("a.frag", source, { off: 1 }), /'off'/);
  expectError(sheen.specialize("a.frag", shaderWith("y = z;"), {}), /'z'/);
});

test("reflects and explains", () => {
  const source = shaderWith("y = x;", "layout(set = 1, binding = 2) uniform sampler2D unused;");
  assert.partialDeepStrictEqual(outputOf(sheen.reflect("a.frag", source)), {
    entry_points: [{ name: "main", stage: "Fragment" }],
    bindings: [{ name: "unused", set: 1, binding: 2, used_by: [] }],
  });
  assert.match(outputOf(sheen.explain("a.frag", plain)), /^<!DOCTYPE html>.*"pass":"promote-variables"/s);
});

test("lints a shader, and the stages of a pipeline", () => {
  const source = shaderWith("float unset; y = x * unset;");
  assert.partialDeepStrictEqual(outputOf(sheen.lint("a.frag", source)), [
    { rule: "uninitialized", file: "a.frag", length: 5, message: "'unset' is read before it is written" },
  ]);
  assert.deepEqual(outputOf(sheen.lint("a.frag", source, { disable: ["uninitialized"] })), []);
  assert.match(sheen.lint("a.frag", source, { enable: ["nonsense"] }).diagnostics[0]?.message ?? "", /unknown rule/);
  const stages = { "a.vert": "#version 450\nvoid main() {}", "a.frag": shaderWith("y = x;") };
  assert.partialDeepStrictEqual(outputOf(sheen.lintStages(stages)), [{ rule: "stage-mismatch", file: "a.frag" }]);
});

test("takes includes from the callback", () => {
  const requests: IncludeRequest[] = [];
  const include = (request: IncludeRequest) => {
    requests.push(request);
    return request.quoted
      ? { path: "lib/é.h", text: "#include <b.h>" }
      : new TextEncoder().encode("const float k = 42.0;");
  };
  const result = sheen.compile("a.frag", shaderWith("y = k;", '#include "é.h"'), { include, format: "sir" });
  assert.match(outputOf(result), /Store @y, 42f/);
  assert.deepEqual(result.includes, ["b.h", "lib/é.h"]);
  assert.deepEqual(requests, [
    { name: "é.h", includer: "a.frag", quoted: true, depth: 1 },
    { name: "b.h", includer: "lib/é.h", quoted: false, depth: 2 },
  ]);
});

test("an include that fails is an error at its line", () => {
  const compileWith = (include: Options["include"]) =>
    sheen.compile("a.frag", shaderWith("", '#include "a.h"'), { include });
  assert.ok(compileWith(() => "").ok);
  expectError(compileWith(undefined), /a.frag:2:.*"include" was not given/);
  expectError(
    compileWith(() => undefined),
    /a.frag:2:.*no such file/,
  );
  expectError(
    compileWith(() => assert.fail("disk on fire")),
    /a.frag:2:.*disk on fire/,
  );
  expectError(
    compileWith(() => Promise.resolve("") as never),
    /asynchronous/,
  );
  expectError(
    compileWith(() => 7 as never),
    /expected a string/,
  );
  expectError(
    compileWith(() => '#include "a.h"'),
    /include depth/,
  );
});

test("a callback may use the compiler, and may make its memory grow", () => {
  const include = () =>
    `// ${outputOf(sheen.compile("b.frag", plain)).length}${" ".repeat(20 << 20)}\nconst float k = 42.0;`;
  assert.match(irOf(shaderWith("y = k;", '#include "a.h"'), { include }), /Store @y, 42f/);
});

test("a diagnostic has its place and its notes", () => {
  const { diagnostics } = sheen.compile("a.frag", shaderWith("int twice;\nint twice;"));
  assert.partialDeepStrictEqual(diagnostics, [
    { severity: "error", file: "a.frag", line: 6, column: 5, length: 5, excerpt: "int twice;", notes: [{ line: 5 }] },
  ]);
});

test("bad input is an error, after which the compiler works", () => {
  expectError(sheen.compile("a.frag", ""), /empty/);
  expectError(sheen.compile("a.frag", plain, { targetEnv: "metal" }), /metal/);
  expectError(sheen.compile("a.frag", plain, { targetEnv: "opengl" }), /glslang/);
  expectError(sheen.compile("a.frag", plain, { flags: ["--verify"] }), /interpreter/);
  expectError(sheen.compile("a.frag", plain, { flags: ["--nonsense"] }), /unknown flag/);
  for (let length = 0; length < plainModule.length; length += 7)
    expectError(sheen.optimise(plainModule.subarray(0, length)), /error/);
});

test("arguments of the wrong type throw", () => {
  assert.throws(() => sheen.compile("a.frag", undefined as never), TypeError);
  assert.throws(() => sheen.compile("a.frag", plain, { level: "fast" as never }), /one of speed, size, off/);
  assert.throws(() => sheen.compile("a.frag", plain, { define: {} } as never), /unknown option "define"/);
  const map = new Map([["FOG", 1]]) as never;
  assert.throws(() => sheen.compile("a.frag", plain, { defines: map }), /"defines" must be a plain object/);
  assert.throws(() => sheen.specialize("a.frag", plain, map), /values must be a plain object/);
});

const nestings: Record<string, (depth: number) => string> = {
  parentheses: (depth) => shaderWith(`y = ${"(".repeat(depth)}x${")".repeat(depth)};`),
  calls: (depth) => shaderWith(`y = ${"sin(".repeat(depth)}x${")".repeat(depth)};`),
  negations: (depth) => shaderWith(`y = ${"- ".repeat(depth)}x;`),
  conditionals: (depth) => shaderWith(`y = ${"x > y ? y + 1.0 : ".repeat(depth)}x;`),
  blocks: (depth) => shaderWith(`${"{".repeat(depth)}y = x;${"}".repeat(depth)}`),
  branches: (depth) => shaderWith(`${"if (x > y) { y += x;".repeat(depth)}${"}".repeat(depth)}`),
  "calls in branches": (depth) =>
    shaderWith(`${"if (x > y) {".repeat(depth)}y = ${"sin(".repeat(depth)}x${")".repeat(depth)};${"}".repeat(depth)}`),
  "conditions of #if": (depth) => shaderWith(`#if ${"(".repeat(depth)}1${")".repeat(depth)}\n#endif`),
};
for (const [name, nested] of Object.entries(nestings)) {
  // Unoptimised code has larger frames, and the engine's stack does not hold both kinds of nesting at once.
  const skip = name === "calls in branches" && !isOptimised && "this build is not optimised";
  test(`${name} nest up to Sheen's own limit`, { skip }, () => {
    outputOf(sheen.compile("a.frag", nested(990)));
    const result = sheen.compile("a.frag", nested(20_000));
    assert.doesNotMatch(result.diagnostics.at(-1)?.message ?? "", /JavaScript|stopped/);
    expectError(result, /nest|deep/);
  });
}

test("running out of the engine's stack is an error, after which the compiler works", () => {
  const source = nestings.calls?.(990) ?? "";
  // Finds the end of the stack, and compiles a little way back from it.
  let framesToLeave = 1000;
  function nearTheEnd(): Result<unknown> {
    try {
      return nearTheEnd();
    } catch (error) {
      if (--framesToLeave > 0) throw error;
      return sheen.compile("a.frag", source);
    }
  }
  expectError(nearTheEnd(), /too deeply for this JavaScript engine/);
});

test("loads from given bytes, and says when it cannot", async () => {
  const other = await load(readFileSync(join(packageFolder, "lib/sheen.wasm")));
  assert.match(other.version, /^\d+\.\d+\.\d+$/);
  await assert.rejects(load(new URL("missing.wasm", import.meta.url)), /ENOENT/);
});
