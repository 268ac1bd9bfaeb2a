import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import type * as Package from "sheen";

import { buildFolder, packageFolder } from "../tools/paths.ts";

/** The package as it was built, with the types of its source. */
export const { load } = (await import(pathToFileURL(join(packageFolder, "lib/index.js")).href)) as typeof Package;
export const sheen = await load();
export const isOptimised = readFileSync(join(buildFolder, "CMakeCache.txt"), "utf8").includes(
  "CMAKE_BUILD_TYPE:STRING=MinSizeRel",
);

export function outputOf<T>(result: Package.Result<T>): T {
  assert.ok(result.ok, result.diagnostics.map(({ text }) => text).join(""));
  return result.output;
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "sheen-web-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Its body starts on line 5. */
export const shaderWith = (body: string, declarations = "") =>
  `#version 450\n${declarations}\nlayout(location = 0) in float x; layout(location = 0) out float y;\nvoid main() {\n${body}\n}\n`;
