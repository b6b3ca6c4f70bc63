// The editor, and the marks of errors in it.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic as Mark, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Diagnostic } from "./protocol";
import { prolog } from "./syntax";

const MOST_MARKS = 200;

export class Editor {
  private readonly view: EditorView;
  private marks: Mark[] = [];

  constructor(
    parent: HTMLElement,
    private readonly onEdit: () => void,
    private readonly onLoad: () => void,
  ) {
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Shows another program, with no history to undo. */
  replace(text: string): void {
    const extensions = [
      lintGutter(),
      lineNumbers(),
      history(),
      bracketMatching(),
      EditorView.lineWrapping,
      prolog,
      keymap.of([{ key: "Mod-Enter", run: () => (this.onLoad(), true) }, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.marks = [];
        this.onEdit();
      }),
    ];
    this.marks = [];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }

  clearMarks(): void {
    this.marks = [];
    this.view.dispatch(setDiagnostics(this.view.state, []));
  }

  mark({ severity, message, help, place }: Diagnostic): void {
    const { doc } = this.view.state;
    if (!place || place.line > doc.lines || this.marks.length >= MOST_MARKS) return;
    const line = doc.line(Math.max(1, place.line));
    // The engine counts characters, and the editor UTF-16 units. At the end of a line, its last is marked.
    const characters = [...line.text];
    const start = characters.slice(0, Math.min(place.column, characters.length) - 1).join("").length;
    const [word = ""] = /^([\p{L}\p{N}_]+|.)/u.exec(line.text.slice(start)) ?? [];
    const mark = { from: line.from + start, to: line.from + start + word.length, severity, message: help ? `${message}\n${help}` : message };
    if (this.marks.some((other) => other.from === mark.from && other.message === mark.message)) return;
    this.marks.push(mark);
    const isFirstError = this.marks.find((other) => other.severity === "error") === mark;
    const effects = isFirstError ? EditorView.scrollIntoView(mark.from) : [];
    this.view.dispatch(setDiagnostics(this.view.state, this.marks), { effects });
  }
}
