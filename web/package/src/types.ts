/** Text, or the bytes of a file. A SPIR-V module may also be its words. */
export type Input = string | ArrayBuffer | ArrayBufferView;

export type Stage =
  | "vert"
  | "tesc"
  | "tese"
  | "geom"
  | "frag"
  | "comp"
  | "task"
  | "mesh"
  | "rgen"
  | "rint"
  | "rahit"
  | "rchit"
  | "rmiss"
  | "rcall";

/** As `-O`, `-Os` and `-O0`. */
export type Level = "speed" | "size" | "off";

/** Binary SPIR-V, SPIR-V assembly, or Sheen's IR. */
export type Format = "spv" | "spvasm" | "sir";

/** Bytes for binary SPIR-V, and otherwise text. */
export type Output<F extends Format> = F extends "spv" ? Uint8Array<ArrayBuffer> : string;

export interface IncludeRequest {
  /** What stands between the quotes or angle brackets. */
  name: string;
  /** The path of the file that holds the directive. */
  includer: string;
  /** True for `"name"`, and false for `<name>`. */
  quoted: boolean;
  /** 1 for a directive in the shader itself. */
  depth: number;
}

/**
 * The file's text, or nothing if there is no such file. A `path` names it in messages, and is the `includer` of what it
 * includes; by default it is the name that was asked for.
 */
export type IncludeAnswer = Input | { path: string; text: Input } | null | undefined;

export interface Options {
  /** By default, from `#pragma shader_stage(...)` or the path's extension. */
  stage?: Stage | undefined;
  /** The default is "speed". */
  level?: Level | undefined;
  /** Passes to run in place of the level's, as `sheen passes` lists them. */
  passes?: readonly string[] | undefined;
  /** "vulkan1.0" to "vulkan1.4", or "spv1.0" to "spv1.6". For GLSL the default is "vulkan1.2". */
  targetEnv?: string | undefined;
  /** Macros. `true` is 1 and `false` is 0, and `undefined` defines nothing. */
  defines?: Readonly<Record<string, string | number | boolean | undefined>> | undefined;
  /** Finds each `#include`. What it throws becomes an error at that line. */
  include?: ((request: IncludeRequest) => IncludeAnswer) | undefined;
  /** Emits source-level debug information, as `-g`. */
  debugInfo?: boolean | undefined;
  /** Drops debug information and all names. */
  stripDebug?: boolean | undefined;
  /** Keeps floating-point results bit for bit. */
  exactFloat?: boolean | undefined;
  /** Copies a module that is too new for Sheen, with a warning. */
  keepUnknown?: boolean | undefined;
  /** The default is "report". */
  warnings?: "report" | "hide" | "error" | undefined;
  /** More flags of `sheen opt`, each as one word with its value: `["--entry-point=shade"]`. */
  flags?: readonly string[] | undefined;
}

export interface CompileOptions<F extends Format = Format> extends Options {
  /** The default is "spv". */
  format?: F | undefined;
}

export interface SpecializeOptions<F extends Format = Format> extends CompileOptions<F> {
  /** Gives the other constants their defaults, where they would stay symbolic. */
  freeze?: boolean | undefined;
}

export interface LintOptions extends Options {
  /** Rules to turn on, or "all". */
  enable?: readonly string[] | undefined;
  /** Rules to turn off, or "all". */
  disable?: readonly string[] | undefined;
  /** Such as `["FOG=0,1"]`. Every combination of these macros is checked. */
  permute?: readonly string[] | undefined;
}

/** Each key is a constant's name or its id. A string may be decimal, or "0x" and the bits. */
export type SpecValues = Readonly<Record<string, number | bigint | boolean | string>>;

export interface Note {
  /** Empty if it has no place. */
  file: string;
  /** From 1, or 0 where the input is not text. */
  line: number;
  /** Likewise, in bytes of UTF-8. */
  column: number;
  /** Of the text at fault, in bytes of UTF-8; 0 if unknown. */
  length: number;
  message: string;
  /** The line or instruction at fault, if known. */
  excerpt: string;
}

export interface Diagnostic extends Note {
  severity: "error" | "warning";
  /** Such as the macro that led here, or an earlier declaration. */
  notes: Note[];
  /** All of it, as the command prints it. */
  text: string;
}

/** A bug that `lint` found. Its notes are the chain of reasons. */
export interface Finding extends Diagnostic {
  /** Such as "divergent-barrier". */
  rule: string;
}

export type Result<T> = ({ ok: true; output: T } | { ok: false; output?: undefined }) & {
  /** Warnings, and at least one error unless `ok`. */
  diagnostics: Diagnostic[];
  /** The paths of the files that were included, sorted. */
  includes: string[];
};
