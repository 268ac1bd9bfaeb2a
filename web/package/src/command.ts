#!/usr/bin/env node
// `sheen opt` and `sheen lint`: runs the module's main function, on this machine's files.
import { fstatSync } from "node:fs";
import { isatty } from "node:tty";

// The parts of Emscripten's module object that this uses.
interface FileSystem {
  getStream(descriptor: number): { tty: boolean };
  open: (...request: unknown[]) => { nfd: number; seekable: boolean };
}
interface Program {
  arguments: string[];
  preRun(program: { ENV: NodeJS.ProcessEnv }): void;
  onRuntimeInitialized(this: { FS: FileSystem }): void;
}

/** Emscripten takes every standard stream for a terminal, and every pipe that has a name for a file. */
function recogniseStreams(files: FileSystem): void {
  for (const descriptor of [0, 1, 2]) files.getStream(descriptor).tty = isatty(descriptor);
  const { open } = files;
  files.open = (...request) => {
    const stream = open(...request);
    const status = fstatSync(stream.nfd);
    stream.seekable = status.isFile() || status.isDirectory();
    return stream;
  };
}

// Node.js ignores SIGPIPE until a listener has come and gone. With it, `sheen ... | head` ends quietly.
if (process.platform !== "win32") process.on("SIGPIPE", () => undefined).removeAllListeners("SIGPIPE");

const glue = new URL("../lib/sheen.mjs", import.meta.url);
const { default: run } = (await import(glue.href)) as {
  default: (program: Program) => Promise<unknown>;
};

try {
  await run({
    arguments: process.argv.slice(2),
    preRun: ({ ENV }) => Object.assign(ENV, process.env),
    onRuntimeInitialized() {
      recogniseStreams(this.FS);
    },
  });
} catch (error) {
  console.error(`sheen: error: the compiler stopped: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
