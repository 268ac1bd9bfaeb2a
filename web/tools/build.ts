// Makes the npm package and the playground around the WebAssembly module. scripts/web runs it.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  chmodSync,
  cpSync,
  globSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";
import { Sheen } from "../package/src/index.ts";
import { buildFolder, packageFolder, root, siteFolder } from "./paths.ts";

const web = join(root, "web");
const wasm = join(buildFolder, "wasm/sheen.wasm");
const sheen = new Sheen(new WebAssembly.Module(readFileSync(wasm)));
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

function emptyFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}

function noticesIn(folder: string, pattern: string, title: string): string[] {
  const files = globSync(pattern, { cwd: folder }).filter((file) => statSync(join(folder, file)).isFile());
  return files.sort().map((file) => `==== ${title}: ${file} ====\n\n${read(folder, file)}\n`);
}

/** The licences of what is compiled into the module. */
function moduleNotices(): string[] {
  const records = join(root, ".deps/build/conda-meta");
  const libraries = ["cli11", "fast_float", "fmt", "nlohmann_json", "spirv-headers", "unordered_dense"].flatMap(
    (name) => {
      const record = JSON.parse(read(records, ...globSync(`${name}-[0-9]*.json`, { cwd: records }))) as {
        extracted_package_dir: string;
      };
      const notices = noticesIn(join(record.extracted_package_dir, "info/licenses"), "**", name);
      if (notices.length === 0)
        console.warn(`The package lacks the licence of ${name}, which is not in conda's cache.`);
      return notices;
    },
  );
  const emscripten = execFileSync("em-config", ["EMSCRIPTEN_ROOT"], { encoding: "utf8" }).trim();
  return [
    ...libraries,
    ...noticesIn(emscripten, "{LICENSE,system/lib/libc/musl/COPYRIGHT,system/lib/libcxx/LICENSE.TXT}", "Emscripten"),
  ];
}

async function makePackage(notices: string[]): Promise<void> {
  const lib = join(packageFolder, "lib");
  const command = join(packageFolder, "bin/sheen.js");
  emptyFolder(packageFolder);
  execFileSync(join(web, "node_modules/.bin/tsc"), ["-p", join(web, "package"), "--outDir", lib], { stdio: "inherit" });
  mkdirSync(join(packageFolder, "bin"));
  renameSync(join(lib, "command.js"), command);
  rmSync(join(lib, "command.d.ts"));
  chmodSync(command, 0o755);
  await build({
    entryPoints: [join(buildFolder, "wasm/sheen.mjs")],
    outfile: join(lib, "sheen.mjs"),
    minify: true,
    target: "node20",
  });
  cpSync(wasm, join(lib, "sheen.wasm"));
  cpSync(join(root, "LICENSE"), join(packageFolder, "LICENSE"));
  cpSync(join(web, "package/README.md"), join(packageFolder, "README.md"));
  writeFileSync(join(packageFolder, "NOTICES.txt"), notices.join(""));
  const manifest = { name: "", version: sheen.version, ...(JSON.parse(read(web, "package/package.json")) as object) };
  writeFileSync(join(packageFolder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** The explain page runs in a frame under the playground's security policy, which allows its script by this hash. */
function hashOfExplainScript(): string {
  const page = sheen.explain("a.comp", "#version 450\nvoid main() {}").output ?? "";
  const script = /<script>(.*)<\/script>/s.exec(page)?.[1];
  if (script === undefined) throw new Error("the explain page has no script");
  return createHash("sha256").update(script).digest("base64");
}

async function makeSite(notices: string[]): Promise<void> {
  const sources = join(web, "playground");
  emptyFolder(siteFolder);
  const { metafile } = await build({
    absWorkingDir: web,
    entryPoints: ["main.ts", "worker.ts", "style.css"].map((name) => join(sources, name)),
    outdir: siteFolder,
    bundle: true,
    minify: true,
    metafile: true,
    format: "esm",
    loader: Object.fromEntries([".vert", ".frag", ".comp", ".rgen"].map((extension) => [extension, "text"])),
  });
  const bundled = new Set(
    Object.keys(metafile.inputs).flatMap((file) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []),
  );
  const editorNotices = [...bundled].flatMap((name) => noticesIn(join(web, "node_modules", name), "LICENSE*", name));
  writeFileSync(join(siteFolder, "licences.txt"), [read(root, "LICENSE"), ...notices, ...editorNotices].join("\n"));
  writeFileSync(
    join(siteFolder, "index.html"),
    read(sources, "index.html").replace("{{explain-hash}}", hashOfExplainScript()),
  );
  cpSync(join(sources, "icon.svg"), join(siteFolder, "icon.svg"));
  cpSync(wasm, join(siteFolder, "sheen.wasm"));
}

const notices = moduleNotices();
await makePackage(notices);
await makeSite(notices);
console.log("Made build-web/package and build-web/site");
