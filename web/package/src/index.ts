import { entriesOf, flagsOf } from "./flags.ts";
import { bytesOf, Instance, type Call } from "./instance.ts";
import type { Reflection } from "./reflection.ts";
import type {
  CompileOptions,
  Finding,
  Format,
  Input,
  LintOptions,
  Options,
  Output,
  Result,
  SpecializeOptions,
  SpecValues,
} from "./types.ts";

export type * from "./reflection.ts";
export type * from "./types.ts";

const decoder = new TextDecoder();

function mapOutput<From, To>(result: Result<From>, convert: (output: From) => To): Result<To> {
  return result.ok ? { ...result, output: convert(result.output) } : result;
}

/** For what the module could not report itself, because the engine stopped it. */
function failure(file: string, error: unknown): Result<never> {
  const cause = error instanceof Error ? error.message : "out of memory"; // an uncaught std::bad_alloc
  const message = /call stack size|too much recursion/i.test(cause)
    ? "the shader is nested too deeply for this JavaScript engine's stack"
    : `the compiler stopped: ${cause}`;
  const place = { file, line: 0, column: 0, length: 0, excerpt: "", notes: [] };
  return {
    ok: false,
    diagnostics: [{ ...place, severity: "error", message, text: `${file}: error: ${message}\n` }],
    includes: [],
  };
}

/**
 * The compiler. A fault in a shader gives a result that is not `ok`, and leaves the compiler usable. Only arguments of
 * the wrong type throw.
 *
 * An input is GLSL, SPIR-V or Sheen's IR. Its `path` is never opened: it names the input in messages, and its extension
 * tells the language and stage of text.
 */
export class Sheen {
  /** Such as "0.1.0". */
  readonly version: string;
  readonly #module: WebAssembly.Module;
  #idle: Instance | undefined;

  /** Takes sheen.wasm, compiled. `load` is the usual way to make one. */
  constructor(module: WebAssembly.Module) {
    this.#module = module;
    this.#idle = new Instance(module);
    this.version = this.#idle.version;
  }

  /** Compiles and optimises a shader. */
  compile<F extends Format = "spv">(path: string, input: Input, options: CompileOptions<F> = {}): Result<Output<F>> {
    return this.#write("compile", path, input, options, []);
  }

  /** Optimises a SPIR-V module. */
  optimise<F extends Format = "spv">(
    module: Exclude<Input, string>,
    options: CompileOptions<F> = {},
  ): Result<Output<F>> {
    return this.compile("module.spv", module, options);
  }

  /** Fixes specialisation constants, and optimises what remains. */
  specialize<F extends Format = "spv">(
    path: string,
    input: Input,
    values: SpecValues,
    { freeze, ...options }: SpecializeOptions<F> = {},
  ): Result<Output<F>> {
    const settings = entriesOf("the values", values).flatMap(([constant, value]) => [
      constant,
      Object.is(value, -0) ? "-0" : String(value),
    ]);
    return this.#write(freeze ? "specialize-all" : "specialize", path, input, options, settings);
  }

  /** Finds bugs in a shader that compiles. The result is `ok` if it could be checked, whatever was found. */
  lint(path: string, input: Input, options: LintOptions = {}): Result<Finding[]> {
    return this.lintStages({ [path]: input }, options);
  }

  /** The same for the stages of one graphics pipeline, by their paths. It also checks them against each other. */
  lintStages(
    stages: Readonly<Record<string, Input>>,
    { enable = [], disable = [], permute = [], ...options }: LintOptions = {},
  ): Result<Finding[]> {
    const [first, ...others] = Object.entries(stages);
    if (!first) throw new TypeError("there is no shader to check");
    const settings = [
      ...enable.map((rule) => `--enable=${rule}`),
      ...disable.map((rule) => `--disable=${rule}`),
      ...permute.map((axis) => `--permute=${axis}`),
      "--",
      ...others.flatMap(([path, input]) => [path, bytesOf(input)]),
    ];
    return mapOutput(
      this.#call("lint", ...first, options, settings),
      (json) => JSON.parse(decoder.decode(json)) as Finding[],
    );
  }

  /** Describes the module that `compile` gives for the same arguments. */
  reflect(path: string, input: Input, options: Options = {}): Result<Reflection> {
    return mapOutput(
      this.#call("reflect", path, input, options, []),
      (json) => JSON.parse(decoder.decode(json)) as Reflection,
    );
  }

  /** Shows what each pass does, as the HTML of one page that loads nothing else. */
  explain(path: string, input: Input, options: Options = {}): Result<string> {
    return mapOutput(this.#call("explain", path, input, options, []), (page) => decoder.decode(page));
  }

  #write<F extends Format>(
    job: Call["job"],
    path: string,
    input: Input,
    options: CompileOptions<F>,
    settings: string[],
  ): Result<Output<F>> {
    const isBinary = (options.format ?? "spv") === "spv";
    return mapOutput(
      this.#call(job, path, input, options, settings),
      (bytes) => (isBinary ? bytes : decoder.decode(bytes)) as Output<F>,
    );
  }

  #call(
    job: Call["job"],
    path: string,
    input: Input,
    options: CompileOptions,
    settings: Call["settings"],
  ): Result<Uint8Array<ArrayBuffer>> {
    if (typeof path !== "string") throw new TypeError("the path must be a string");
    const call = { job, path, input: bytesOf(input), flags: flagsOf(options), settings, include: options.include };
    // An instance that was stopped is dropped, and a call from inside an include callback gets one of its own.
    const instance = this.#idle ?? new Instance(this.#module);
    this.#idle = undefined;
    try {
      const result = instance.call(call);
      this.#idle = instance;
      return result;
    } catch (error) {
      return failure(path, error);
    }
  }
}

async function read(url: string | URL): Promise<BufferSource> {
  const host = globalThis as { process?: { getBuiltinModule?: NodeJS.Process["getBuiltinModule"] } };
  const files = host.process?.getBuiltinModule?.("node:fs/promises");
  if (files && String(url).startsWith("file:")) return files.readFile(new URL(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${String(url)}: status ${String(response.status)}`);
  return response.arrayBuffer();
}

/**
 * Loads the compiler.
 *
 * @param wasm The address or the bytes of sheen.wasm, if a bundler has moved it away from this file.
 */
export async function load(
  wasm: string | URL | BufferSource = new URL("./sheen.wasm", import.meta.url),
): Promise<Sheen> {
  return new Sheen(
    await WebAssembly.compile(typeof wasm === "string" || wasm instanceof URL ? await read(wasm) : wasm),
  );
}
