// Runs the compiler off the page's thread. Its first message is the compiled module, and the rest are jobs.
import { Sheen, type Diagnostic, type Level, type Options } from "sheen";

export type View = "ir" | "spirv" | "reflection" | "passes";

export interface Job {
  path: string;
  input: string | Uint8Array;
  level: Level;
  view: View;
}

export interface Reply {
  diagnostics: Diagnostic[];
  /** Absent after an error. */
  module: Uint8Array<ArrayBuffer> | undefined;
  /** What the job's view shows. */
  text: string | undefined;
  milliseconds: number;
}

function include(): never {
  throw new Error("the playground has only this file, so paste the other one in");
}

/** As JSON.stringify, but what fits on a line stays on one. */
function compactJson(value: unknown, indent = "", keyWidth = 0): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const [open, close] = isList ? ["[", "]"] : ["{", "}"];
  const items = Object.entries(value).map(([key, item]) => {
    const label = isList ? "" : `"${key}": `;
    return label + compactJson(item, `${indent}  `, label.length);
  });
  const line = items.join(", ");
  if (indent.length + keyWidth + line.length <= 76 && !line.includes("\n")) return open + line + close;
  return `${open}\n${items.map((item) => `${indent}  ${item}`).join(",\n")}\n${indent}${close}`;
}

function describe(sheen: Sheen, { path, input, view }: Job, options: Options) {
  if (view === "passes") return sheen.explain(path, input, options);
  if (view !== "reflection")
    return sheen.compile(path, input, { ...options, format: view === "ir" ? "sir" : "spvasm" });
  const result = sheen.reflect(path, input, options);
  return { ...result, output: result.output && compactJson(result.output) };
}

function findBugs(sheen: Sheen, { path, input }: Job): Diagnostic[] {
  const findings = sheen.lint(path, input, { include }).output ?? [];
  return findings.map((finding) => ({ ...finding, message: `${finding.message} [${finding.rule}]` }));
}

function run(sheen: Sheen, job: Job): Reply {
  const options = { level: job.level, include };
  const start = performance.now();
  const compiled = sheen.compile(job.path, job.input, options);
  const milliseconds = performance.now() - start;
  const described = compiled.ok ? describe(sheen, job, options) : compiled;
  return {
    diagnostics: described.ok ? [...compiled.diagnostics, ...findBugs(sheen, job)] : described.diagnostics,
    module: compiled.output,
    text: described.output,
    milliseconds,
  };
}

let sheen: Sheen | undefined;
self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | Job>) => {
  if (sheen) self.postMessage(run(sheen, data as Job));
  else sheen = new Sheen(data);
};
