// One instance of the WebAssembly module. web/bindings/calls.cpp is the other side.
import type { Diagnostic, IncludeRequest, Input, Options, Result } from "./types.ts";

interface Exports {
  memory: WebAssembly.Memory;
  __wasm_call_ctors(): void;
  sheen_version(): number;
  sheen_add_argument(size: number): number;
  sheen_call(flagCount: number): number;
  sheen_reply_size(): number;
}

export interface Call {
  job: "compile" | "lint" | "reflect" | "explain" | "specialize" | "specialize-all";
  path: string;
  input: Uint8Array;
  flags: string[];
  settings: (string | Uint8Array)[];
  include: Options["include"];
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function bytesOf(input: Input): Uint8Array {
  if (typeof input === "string") return encoder.encode(input);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  // `instanceof` would refuse a buffer from another frame or context.
  if (Object.prototype.toString.call(input) === "[object ArrayBuffer]") return new Uint8Array(input);
  throw new TypeError("expected a string, an ArrayBuffer or a typed array");
}

/** The path, the text and the error, as in C++'s IncludeAnswer. */
function answerTo(request: IncludeRequest, include: Options["include"]): (string | Uint8Array)[] {
  if (!include) return ["", "", 'the option "include" was not given'];
  try {
    const answer = include(request);
    if (answer === undefined || answer === null) return ["", "", "no such file"];
    if (answer instanceof Promise) return ["", "", "the callback cannot be asynchronous; load the files first"];
    const file = typeof answer === "object" && "path" in answer ? answer : { path: request.name, text: answer };
    return [bytesOf(file.path), bytesOf(file.text), ""];
  } catch (error) {
    return ["", "", (error instanceof Error ? error.message : String(error)) || "the callback threw an exception"];
  }
}

export class Instance {
  readonly #exports: Exports;
  #include: Options["include"];

  constructor(module: WebAssembly.Module) {
    this.#exports = new WebAssembly.Instance(module, this.#importsFor(module)).exports as unknown as Exports;
    this.#exports.__wasm_call_ctors();
  }

  get version(): string {
    return this.#stringAt(this.#exports.sheen_version());
  }

  /** After it throws, the instance is of no more use. */
  call({ job, path, input, flags, settings, include }: Call): Result<Uint8Array<ArrayBuffer>> {
    this.#include = include;
    this.#addArguments([job, path, input, ...flags, ...settings]);
    const start = this.#exports.sheen_call(flags.length);
    const reply = this.#memory.subarray(start, start + this.#exports.sheen_reply_size());
    const { ok, ...rest } = JSON.parse(this.#stringAt(start)) as {
      ok: boolean;
      diagnostics: Diagnostic[];
      includes: string[];
    };
    return ok ? { ok, output: reply.slice(reply.indexOf(0) + 1), ...rest } : { ok, ...rest };
  }

  // A view lasts only until the memory grows.
  get #memory(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#exports.memory.buffer);
  }

  #stringAt(start: number): string {
    return decoder.decode(this.#memory.subarray(start, this.#memory.indexOf(0, start)));
  }

  #addArguments(items: Input[]): void {
    for (const bytes of items.map(bytesOf)) {
      const start = this.#exports.sheen_add_argument(bytes.length);
      this.#memory.set(bytes, start);
    }
  }

  #growTo(size: number): boolean {
    const page = 1 << 16;
    const { memory } = this.#exports;
    const missing = (size >>> 0) - memory.buffer.byteLength;
    // Growing is slow, so ask first for more than is needed.
    for (const spare of [memory.buffer.byteLength / 4, 0]) {
      try {
        memory.grow(Math.ceil((missing + spare) / page));
        return true;
      } catch {
        continue;
      }
    }
    return false;
  }

  // The library needs memory and a clock. The module's other imports are the command's, for its files.
  #importsFor(module: WebAssembly.Module): WebAssembly.Imports {
    const view = () => new DataView(this.#exports.memory.buffer);
    const supplied: Record<string, (...values: number[]) => unknown> = {
      ask_for_include: (request = 0) => {
        this.#addArguments(answerTo(JSON.parse(this.#stringAt(request)) as IncludeRequest, this.#include));
      },
      emscripten_resize_heap: (size = 0) => this.#growTo(size),
      clock_time_get(_clock, _precision, time = 0) {
        view().setBigUint64(time, BigInt(Math.round(performance.now() * 1e6)), true);
        return 0;
      },
      environ_sizes_get(count = 0, size = 0) {
        for (const address of [count, size]) view().setUint32(address, 0, true);
        return 0;
      },
      environ_get: () => 0,
    };
    const imports: WebAssembly.Imports = {};
    for (const { module: group, name } of WebAssembly.Module.imports(module)) {
      (imports[group] ??= {})[name] =
        supplied[name] ??
        (() => {
          throw new Error(`the module called ${name}`);
        });
    }
    return imports;
  }
}
