// Diagnostics, marked in the editor and listed under it.
import { setDiagnostics, type Diagnostic as Mark } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Diagnostic, Note } from "sheen";

import { byId, element } from "./elements.ts";

const list = byId("problems", HTMLUListElement);

/** After a `#line`, the number is not the editor's, but the excerpt still tells the line. */
function lineOf(doc: Text, { line, excerpt }: Note): number | undefined {
  const isIt = (number: number) => number <= doc.lines && doc.line(number).text.includes(excerpt);
  if (line > 0 && isIt(line)) return line;
  for (let number = 1; line > 0 && excerpt && number <= doc.lines; number++) if (isIt(number)) return number;
  return line > 0 ? Math.min(line, doc.lines) : undefined;
}

function rangeOf(doc: Text, note: Note): { from: number; to: number } | undefined {
  const number = lineOf(doc, note);
  if (number === undefined) return undefined;
  const line = doc.line(number);
  if (note.column === 0) return { from: line.from, to: line.to };
  const bytes = new TextEncoder().encode(line.text);
  const after = (count: number) => line.from + new TextDecoder().decode(bytes.subarray(0, count)).length;
  return { from: after(note.column - 1), to: after(note.column - 1 + Math.max(note.length, 1)) };
}

function entryFor(editor: EditorView, note: Note, kind: string, isInEditor: boolean): HTMLElement {
  const { doc } = editor.state;
  const range = isInEditor ? rangeOf(doc, note) : undefined;
  const parts = [element("span", "kind", kind), element("span", "message", note.message)];
  if (!range) return element("li", kind, element("div", "", ...parts));
  const line = doc.lineAt(range.from);
  const button = element(
    "button",
    "",
    ...parts,
    element("span", "place", `${line.number}:${range.from - line.from + 1}`),
  );
  button.onclick = () => {
    const within = (offset: number) => Math.min(offset, editor.state.doc.length);
    editor.dispatch({ selection: { anchor: within(range.from), head: within(range.to) }, scrollIntoView: true });
    editor.focus();
  };
  return element("li", kind, button);
}

/** `isInEditor` tells whether the diagnostics are of the editor's text. */
export function showProblems(editor: EditorView, diagnostics: Diagnostic[], isInEditor: boolean): void {
  const marks = diagnostics.flatMap((diagnostic): Mark[] => {
    const range = isInEditor ? rangeOf(editor.state.doc, diagnostic) : undefined;
    const message = [diagnostic.message, ...diagnostic.notes.map((note) => `note: ${note.message}`)].join("\n");
    return range ? [{ ...range, severity: diagnostic.severity, message }] : [];
  });
  editor.dispatch(setDiagnostics(editor.state, marks));
  const entries = diagnostics.flatMap((diagnostic) => [
    entryFor(editor, diagnostic, diagnostic.severity, isInEditor),
    ...diagnostic.notes.map((note) => entryFor(editor, note, "note", isInEditor)),
  ]);
  const grows = entries.length > list.childElementCount;
  list.replaceChildren(...entries);
  // The list takes its room from the editor, and must not cover the line that is being typed.
  if (grows && editor.hasFocus)
    editor.dispatch({ effects: EditorView.scrollIntoView(editor.state.selection.main.head) });
}
