import { defaultKeymap, history, historyKeymap, insertNewlineKeepIndent, isolateHistory } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting, type Language } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** A CodeMirror editor. Tab is left alone, so that it moves the focus. */
export class Editor {
  readonly view: EditorView;
  readonly #language = new Compartment();

  /** Without `onChange`, it is read-only. */
  constructor(parent: HTMLElement, label: string, onChange?: () => void) {
    const editing: Extension = onChange
      ? [
          history(),
          lintGutter(),
          EditorView.lineWrapping,
          highlightActiveLine(),
          highlightActiveLineGutter(),
          keymap.of([{ key: "Enter", run: insertNewlineKeepIndent }, ...historyKeymap, ...lintKeymap]),
          // The page opens a dropped file, which CodeMirror would insert.
          EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") ?? false }),
          EditorView.updateListener.of((update) => {
            if (update.docChanged) onChange();
          }),
        ]
      : [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: "none" })];
    this.view = new EditorView({
      parent,
      extensions: [
        editing,
        lineNumbers(),
        drawSelection(),
        bracketMatching(),
        highlightSelectionMatches(),
        syntaxHighlighting(classHighlighter),
        keymap.of([...defaultKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": label }),
        this.#language.of([]),
      ],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  setLanguage(language: Language): void {
    if (this.#language.get(this.view.state) !== language)
      this.view.dispatch({ effects: this.#language.reconfigure(language) });
  }

  /** Starts at the top of another text. Undo brings the old one back. */
  open(text: string): void {
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      annotations: isolateHistory.of("full"),
      effects: EditorView.scrollIntoView(0, { y: "start", yMargin: 20 }),
    });
  }

  /** Replaces only the part that differs, so that the reader keeps their place. */
  update(newText: string): void {
    const old = this.text;
    const text = newText.replace(/\r\n?/g, "\n");
    const most = Math.min(old.length, text.length);
    let start = 0;
    let end = 0;
    while (start < most && old[start] === text[start]) start++;
    while (start + end < most && old.at(-1 - end) === text.at(-1 - end)) end++;
    const { scrollTop } = this.view.scrollDOM;
    this.view.dispatch({
      changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
    });
    this.view.scrollDOM.scrollTop = scrollTop;
  }
}
