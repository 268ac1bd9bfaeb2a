// Joins the controls, the editor and the results to the compiler.
import type { Level } from "sheen";

import { Compiler } from "./compiler.ts";
import { Editor } from "./editor.ts";
import { byId } from "./elements.ts";
import { examples } from "./examples.ts";
import { acceptFiles, download } from "./files.ts";
import { showProblems } from "./problems.ts";
import { Results } from "./results.ts";
import { fromFragment, keepDraft, keptDraft, toFragment, type Draft } from "./sharing.ts";
import { notify, showBusy, showReply, showStatus, stopButton } from "./status.ts";
import { glsl, ir } from "./syntax.ts";
import type { Job, Reply } from "./worker.ts";

const mostFileBytes = 64 << 20;

const exampleChoice = byId("example", HTMLSelectElement);
const stageChoice = byId("stage", HTMLSelectElement);
const levelChoice = byId("level", HTMLSelectElement);
const downloadButton = byId("download", HTMLButtonElement);
const editor = new Editor(byId("editor", HTMLDivElement), "Shader source", onEdit);
const results = new Results(onChange);
const compiler = fetch("sheen.wasm").then(
  async (response) => new Compiler(await WebAssembly.compile(await response.arrayBuffer())),
);

let name = "shader";
/** A SPIR-V file that was opened. It stays the input until its IR, which the editor shows, is changed. */
let openedModule: Uint8Array | undefined;
let output: Uint8Array<ArrayBuffer> | undefined;
let isUpdateDue = false;

const holdsIr = () => /^(?:\s|\/\/.*\n)*sir \d/.test(editor.view.state.sliceDoc(0, 4096));
const inputPath = () => `${name}.${openedModule ? "spv" : holdsIr() ? "sir" : stageChoice.value}`;

function currentDraft(): Draft {
  return {
    source: editor.text,
    name,
    stage: stageChoice.value,
    level: levelChoice.value,
    view: results.view,
    place: results.place,
  };
}

/** Gives nothing if the job was stopped or overtaken. */
async function run(job: Job): Promise<Reply | undefined> {
  try {
    const ready = await compiler;
    showBusy();
    return await ready.run(job);
  } catch (error) {
    showStatus("failed", `The compiler did not start: ${(error as Error).message}`);
    return undefined;
  }
}

async function update(): Promise<void> {
  isUpdateDue = false;
  const isIr = holdsIr();
  editor.setLanguage(isIr ? ir : glsl);
  stageChoice.disabled = isIr;
  byId("file", HTMLSpanElement).textContent = inputPath() + (openedModule ? ", shown as Sheen's IR" : "");
  const reply = await run({
    path: inputPath(),
    input: openedModule ?? editor.text,
    level: levelChoice.value as Level,
    view: results.view,
  });
  if (!reply) return;
  setOutput(reply.module);
  results.show(reply.text);
  showProblems(editor.view, reply.diagnostics, !openedModule);
  showReply(reply);
}

function setOutput(module: typeof output): void {
  output = module;
  downloadButton.disabled = !module;
}

// One action may change several things, so the update waits until it has ended.
function scheduleUpdate(): void {
  if (!isUpdateDue) queueMicrotask(() => void update());
  isUpdateDue = true;
}

function onChange(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search); // the link is out of date
  scheduleUpdate();
}

function onEdit(): void {
  openedModule = undefined;
  exampleChoice.selectedIndex = 0;
  onChange();
}

/** A setting that is absent, or is not among the choices, stays as it is. */
function openDraft(draft: Partial<Draft> & { source: string }): void {
  const choose = (choice: HTMLSelectElement, value?: string) => {
    for (const option of choice.options) if (option.value === value) option.selected = true;
  };
  name = draft.name || "shader";
  choose(stageChoice, draft.stage);
  choose(levelChoice, draft.level);
  results.view = draft.view ?? results.view;
  results.place = draft.place ?? "";
  results.clear();
  editor.open(draft.source);
  onEdit();
  exampleChoice.selectedIndex = examples.findIndex((example) => example.source === draft.source) + 1;
}

async function openFile(file: File): Promise<void> {
  if (file.size > mostFileBytes) return notify(`${file.name} is over the limit of ${mostFileBytes >> 20} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const [, base = "", stage = ""] = /^(.*?)(?:\.(\w+))?(?:\.(?:glsl|spv|sir))?$/is.exec(file.name) ?? [];
  const isModule = /\.spv$/i.test(file.name) || bytes.subarray(0, 20).includes(0);
  if (!isModule) return openDraft({ source: new TextDecoder().decode(bytes), name: base, stage: stage.toLowerCase() });

  const reply = await run({ path: file.name, input: bytes, level: "off", view: "ir" });
  if (reply?.text === undefined) {
    if (!reply) return;
    notify(`Cannot open ${file.name}: ${reply.diagnostics.at(-1)?.message ?? ""}`);
    return scheduleUpdate();
  }
  openDraft({ source: reply.text, name: file.name.replace(/\.spv$/i, "") });
  openedModule = bytes;
}

async function openLink(): Promise<void> {
  const fragment = location.hash;
  try {
    openDraft(await fromFragment(fragment));
    history.replaceState(null, "", fragment);
  } catch {
    notify("This link is damaged or cut short, so its shader was not opened.");
  }
}

async function share(): Promise<void> {
  history.replaceState(null, "", await toFragment(currentDraft()));
  try {
    await navigator.clipboard.writeText(location.href);
    notify("Link copied. It holds the source, and nothing was uploaded.");
  } catch {
    notify("The link is in the address bar. It holds the source, and nothing was uploaded.");
  }
}

async function stop(): Promise<void> {
  (await compiler).stop();
  setOutput(undefined);
  results.show(undefined);
  showProblems(editor.view, [], false);
  showStatus("stopped", "Stopped. Any change starts it again.");
}

for (const example of examples) exampleChoice.add(new Option(example.title));
exampleChoice.onchange = () => openDraft(examples[exampleChoice.selectedIndex - 1] ?? examples[0]);
stageChoice.onchange = levelChoice.onchange = onChange;
stopButton.onclick = () => void stop().then(() => editor.view.focus());
byId("share", HTMLButtonElement).onclick = () => void share();
downloadButton.onclick = () => {
  if (output) download(openedModule ? `${name}.opt.spv` : `${inputPath()}.spv`, output);
};
acceptFiles((file) => void openFile(file).catch(() => notify(`Cannot read ${file.name}.`)));
window.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !stopButton.hidden) stopButton.click();
});
window.addEventListener("hashchange", () => {
  if (location.hash) void openLink();
});
window.addEventListener("pagehide", () => keepDraft(currentDraft()));

if (location.hash) await openLink();
if (editor.text === "") openDraft(keptDraft() ?? examples[0]);
