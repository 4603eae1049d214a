// The page's parts, and the state that they hold between them.

import { rust } from "@codemirror/lang-rust";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { fill, find } from "./dom";
import { Editor } from "./editor";
import type { State } from "./link";
import { entry } from "./problems";
import { type EditorName, NOTHING, type Problem, type Range, type Reply } from "./protocol";
import { Rows } from "./rows";
import { Tabs } from "./tabs";

const element = (id: string): HTMLElement => find(id, HTMLElement);

export class Page {
  readonly editors: Record<EditorName, Editor>;
  readonly lists: Record<"tree" | "tokens" | "query", Rows>;
  readonly rust: Editor;
  readonly tabs: Tabs;
  readonly #menus = {
    notation: find("notation", HTMLSelectElement),
    engine: find("engine", HTMLSelectElement),
    root: find("root", HTMLSelectElement),
  };
  readonly #secondName = find("second-name", HTMLInputElement);
  #choices: Reply = NOTHING;

  /** `onEdit` is called after each change to the state. */
  constructor(onEdit: () => void) {
    const onCursor = (offset: number): void => {
      this.follow(offset);
    };
    this.editors = {
      grammar: new Editor(element("grammar"), "Grammar", { onEdit }),
      second: new Editor(element("second"), "Second file", { onEdit }),
      input: new Editor(element("input"), "Input", { onEdit, onCursor }),
      query: new Editor(element("query"), "Query", { onEdit }, placeholder("(rule label:(TOKEN) @capture)")),
    };
    const code = [EditorState.readOnly.of(true), rust(), syntaxHighlighting(classHighlighter)];
    this.rust = new Editor(element("rust"), "Generated Rust", {}, code);
    const listeners = {
      onPoint: (range: Range | undefined, reveals: boolean): void => {
        this.editors.input.mark(range, reveals);
      },
      onChoose: (range: Range): void => {
        this.editors.input.select(range);
      },
    };
    const list = (id: string): Rows => new Rows(element(id), listeners);
    this.lists = { tree: list("tree"), tokens: list("tokens"), query: list("matches") };
    this.tabs = new Tabs(onEdit);
    for (const control of [...Object.values(this.#menus), this.#secondName]) control.addEventListener("input", onEdit);
  }

  get state(): State {
    const { grammar, second, input, query } = this.editors;
    const { notation, engine, root } = this.#menus;
    return {
      grammar: grammar.text,
      notation: notation.value,
      engine: engine.value,
      root: root.value,
      second: second.text,
      secondName: this.#secondName.value,
      input: input.text,
      query: query.text,
      tab: this.tabs.current,
    };
  }

  set state(state: State) {
    this.#fillMenus(state);
    fill(this.#menus.root, [], state.root, "default");
    this.#secondName.value = state.secondName;
    find("second-file", HTMLDetailsElement).open = state.second !== "";
    this.tabs.choose(state.tab);
    for (const name of ["grammar", "second", "input", "query"] as const) this.editors[name].text = state[name];
  }

  /** Offers the notations and engines that `choices` lists. */
  offer(choices: Reply): void {
    this.#choices = choices;
    this.#fillMenus(this.state);
  }

  showGrammar(reply: Reply): void {
    if (reply.roots?.length) fill(this.#menus.root, reply.roots, this.#menus.root.value, "default");
    const problems = reply.problems ?? [];
    this.editors.grammar.show(reply, problems.filter((it) => it.editor === "grammar"));
    this.editors.second.show(NOTHING, problems.filter((it) => it.editor === "second"));
    this.listProblems("grammar", problems);
  }

  listProblems(pane: "grammar" | "input" | "query", problems: Problem[]): void {
    element(`${pane}-problems`).replaceChildren(...problems.map((it) => entry(it, this.editors[it.editor])));
  }

  /** Marks the row of the input at `offset`, in the list that is shown. */
  follow(offset: number): void {
    const tab = this.tabs.current;
    if (tab === "tree" || tab === "tokens") this.lists[tab].follow(offset);
  }

  say(message: string, tone: "good" | "bad" | "plain"): void {
    const status = element("status");
    status.textContent = message;
    status.className = tone;
  }

  #fillMenus({ notation, engine }: State): void {
    fill(this.#menus.notation, this.#choices.notations ?? [], notation);
    fill(this.#menus.engine, this.#choices.engines ?? [], engine, "default");
  }
}
