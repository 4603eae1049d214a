// A text editor that shows what the engine says of its text: colours, problems and a marked range.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import {
  type Command,
  Decoration,
  type DecorationSet,
  EditorView,
  ViewPlugin,
  type ViewUpdate,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { COLOUR_WIDTH, type Problem, type Range, type Reply } from "./protocol";

const setColours = StateEffect.define<Reply>();
const setMark = StateEffect.define<Range | undefined>();

/** Colours only what is in view, so a long text costs no more than a short one. */
class Colours {
  decorations: DecorationSet = Decoration.none;
  /** For the current text. After an edit, the old decorations move along until the next reply. */
  #reply: Reply | undefined;

  update(update: ViewUpdate): void {
    if (update.docChanged) {
      this.#reply = undefined;
      this.decorations = this.decorations.map(update.changes);
    }
    const fresh = update.transactions.flatMap((it) => it.effects).findLast((it) => it.is(setColours));
    this.#reply = fresh?.value ?? this.#reply;
    if (this.#reply && (fresh || update.viewportChanged)) this.#draw(this.#reply, update.view.visibleRanges);
  }

  #draw({ colours, names }: Reply, visible: readonly Range[]): void {
    const marks = names.map((name) => Decoration.mark({ class: `colour-${name}` }));
    const builder = new RangeSetBuilder<Decoration>();
    for (let at = 0, next = 0; at < colours.length; at += COLOUR_WIDTH) {
      const [from, to, mark] = [colours[at] ?? 0, colours[at + 1] ?? 0, marks[colours[at + 2] ?? 0]];
      while (from >= (visible[next]?.to ?? Infinity)) next += 1;
      const range = visible[next];
      if (!range) break;
      if (mark && from < to && to > range.from) builder.add(from, to, mark);
    }
    this.decorations = builder.finish();
  }
}

const mark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.findLast((it) => it.is(setMark));
    if (!effect) return docChanged ? Decoration.none : marks;
    const { from = 0, to = 0 } = effect.value ?? {};
    const isShown = from < to && to <= newDoc.length;
    return isShown ? Decoration.set(Decoration.mark({ class: "marked" }).range(from, to)) : Decoration.none;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Inserts `lineEnd` and the line's indentation. CodeMirror's own commands rewrite blanks, which a grammar may read. */
function breakLine(lineEnd: string): Command {
  return (view) => {
    const { state } = view;
    const { from } = state.selection.main;
    const indentation = /^[ \t]*/.exec(state.sliceDoc(state.doc.lineAt(from).from, from))?.[0] ?? "";
    if (!state.readOnly) view.dispatch(state.replaceSelection(lineEnd + indentation), { scrollIntoView: true, userEvent: "input" });
    return true;
  };
}

export interface Listeners {
  onEdit?: () => void;
  onCursor?: (offset: number) => void;
}

export class Editor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, label: string, listeners: Listeners, more: Extension = []) {
    const extensions = [
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      // Tab is left to move the focus.
      keymap.of([{ key: "Enter", run: breakLine("\n"), shift: breakLine("\r\n") }, ...defaultKeymap, ...historyKeymap]),
      // A carriage return stays in the text, where a grammar may need it.
      EditorState.lineSeparator.of("\n"),
      EditorView.contentAttributes.of({ "aria-label": label }),
      ViewPlugin.fromClass(Colours, { decorations: (it) => it.decorations }),
      mark,
      EditorView.updateListener.of((update) => {
        if (update.docChanged) listeners.onEdit?.();
        else if (update.selectionSet) listeners.onCursor?.(this.cursor);
      }),
      more,
    ];
    this.#view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.#view.state.sliceDoc();
  }

  /** Replaces the text in one step, which can be undone. */
  set text(insert: string) {
    if (insert !== this.text) this.replace({ from: 0, to: this.#view.state.doc.length, insert });
  }

  get cursor(): number {
    return this.#view.state.selection.main.head;
  }

  get hasFocus(): boolean {
    return this.#view.hasFocus;
  }

  replace(changes: Range & { insert: string }): void {
    this.#view.dispatch({ changes, selection: { anchor: changes.from } });
  }

  /** The line and column of `offset`, from 1. A column counts characters, as the command does. */
  position(offset: number): string {
    const line = this.#view.state.doc.lineAt(this.#inside(offset));
    const column = Array.from(line.text.slice(0, offset - line.from)).length + 1;
    return `${String(line.number)}:${String(column)}`;
  }

  /** Shows what `reply` says of the current text. */
  show(reply: Reply, problems: Problem[]): void {
    const diagnostics = problems.map(({ from, to, severity, message, details }) => ({
      from: this.#inside(from),
      to: this.#inside(to),
      severity: severity === "note" ? ("info" as const) : severity,
      message: [message, ...details].join("\n"),
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics), { effects: setColours.of(reply) });
  }

  mark(range: Range | undefined, reveals = false): void {
    const scroll = range && reveals ? [EditorView.scrollIntoView(this.#inside(range.from))] : [];
    this.#view.dispatch({ effects: [setMark.of(range), ...scroll] });
  }

  select({ from, to }: Range): void {
    this.#view.dispatch({ selection: { anchor: this.#inside(to), head: this.#inside(from) }, scrollIntoView: true });
    this.#view.focus();
  }

  #inside(offset: number): number {
    return Math.min(offset, this.#view.state.doc.length);
  }
}
