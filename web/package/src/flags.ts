// Options as the flags of `sheen opt`, which the module checks as the command does.
import type { CompileOptions } from "./types.ts";

type Settings = Required<{ [Name in keyof CompileOptions]: NonNullable<CompileOptions[Name]> }>;

function choice(name: string, flags: Record<string, string[]>): (value: string) => string[] {
  return (value) => {
    if (Object.hasOwn(flags, value)) return flags[value] ?? [];
    throw new TypeError(`the option "${name}" is one of ${Object.keys(flags).join(", ")}, not ${value}`);
  };
}

/** Throws a TypeError for a Map or a list, whose entries would otherwise be ignored unnoticed. */
export function entriesOf<Value>(what: string, record: Readonly<Record<string, Value>>): [string, Value][] {
  if (typeof record === "object" && !(Symbol.iterator in record)) return Object.entries(record);
  throw new TypeError(`${what} must be a plain object; Object.fromEntries makes one from a Map`);
}

const flag = (word: string) => (isSet: boolean) => (isSet ? [word] : []);

const translations: { [Name in keyof Settings]: (value: Settings[Name]) => readonly string[] } = {
  stage: (stage) => [`--stage=${stage}`],
  level: choice("level", { speed: ["-O"], size: ["-Os"], off: ["-O0"] }),
  passes: (passes) => passes.map((pass) => `--passes=${pass}`),
  format: (format) => [`--emit=${format}`],
  targetEnv: (env) => [`--target-env=${env}`],
  defines: (macros) =>
    entriesOf('the option "defines"', macros)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `-D${name}=${String(typeof value === "boolean" ? Number(value) : value)}`),
  include: () => [],
  debugInfo: flag("-g"),
  stripDebug: flag("--strip-debug"),
  exactFloat: flag("--exact-float"),
  keepUnknown: flag("--keep-unknown"),
  warnings: choice("warnings", { report: [], hide: ["-w"], error: ["-Werror"] }),
  flags(words) {
    if (words.some((word) => word.startsWith("--emit"))) throw new TypeError('use the option "format", not --emit');
    return words;
  },
};

function translate<Name extends keyof Settings>(name: Name, value: Settings[Name]): readonly string[] {
  if (Object.hasOwn(translations, name)) return translations[name](value);
  throw new TypeError(`unknown option "${name}"; choose from ${Object.keys(translations).join(", ")}`);
}

/** Throws a TypeError for an option that does not exist, which would otherwise be ignored unnoticed. */
export function flagsOf(options: CompileOptions): string[] {
  const given = Object.entries(options) as [keyof Settings, Settings[keyof Settings] | undefined][];
  return given.flatMap(([name, value]) => (value === undefined ? [] : translate(name, value)));
}
