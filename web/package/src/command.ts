#!/usr/bin/env node
// `sheen opt`: runs the module's main function, on this machine's files.
import { isatty } from "node:tty";

/** The part of Emscripten's module object that this uses. */
interface Program {
  arguments: string[];
  preRun(program: { ENV: NodeJS.ProcessEnv }): void;
  onRuntimeInitialized(this: { FS: { getStream(descriptor: number): { tty: boolean } } }): void;
}

const glue = new URL("../lib/sheen.mjs", import.meta.url);
const { default: run } = (await import(glue.href)) as {
  default: (program: Program) => Promise<unknown>;
};

try {
  await run({
    arguments: process.argv.slice(2),
    preRun: ({ ENV }) => Object.assign(ENV, process.env),
    // Emscripten takes every standard stream for a terminal.
    onRuntimeInitialized() {
      for (const descriptor of [0, 1, 2]) this.FS.getStream(descriptor).tty = isatty(descriptor);
    },
  });
} catch (error) {
  console.error(`sheen: error: the compiler stopped: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
