// What the page, the worker and the engine say to each other. All offsets count UTF-16 code units.

/** All that decides which parser there is. An empty engine or root leaves the grammar's own. */
export interface Source {
  grammar: string;
  notation: string;
  engine: string;
  root: string;
  /** A file that the grammar imports, or that supplies the tokens or rules it lacks. */
  second: string;
  secondName: string;
}

export type Request =
  | { kind: "choices" | "diagram" | "rust" }
  | ({ kind: "load" } & Source)
  | { kind: "parse" | "tokens" | "order"; input: string }
  | { kind: "query"; input: string; query: string }
  | { kind: "sample"; seed: number };

export type EditorName = "grammar" | "second" | "input" | "query";

export interface Range {
  from: number;
  to: number;
}

export interface Problem extends Range {
  editor: EditorName;
  severity: "error" | "warning" | "note";
  message: string;
  /** Notes, and then remedies. */
  details: string[];
  related?: (Range & { message: string })[];
  fix?: Range & { insert: string };
}

export interface Reply {
  /** Why there is no result. */
  failure?: string;
  problems?: Problem[];
  hasMoreProblems?: boolean;
  text?: string;
  roots?: string[];
  notations?: string[];
  engines?: string[];
  /** Whether there were more rows than these. */
  isCut?: boolean;
  /** What the tables refer to by number. */
  names: string[];
  /** For each stretch to colour, in order: its start, its end and its name. */
  colours: Uint32Array;
  /** For each row of a list, the fields of `Column`. */
  rows: Uint32Array;
}

export const COLOUR_WIDTH = 3;
/** `bytes` spells a row that cuts a character, and is empty for any other. */
export const Column = { from: 0, to: 1, depth: 2, name: 3, label: 4, sort: 5, bytes: 6 } as const;
export const ROW_WIDTH = Object.keys(Column).length;
/** By the number in `Column.sort`. */
export const SORTS = ["node", "token", "trivia", "error", "missing"] as const;

export const NOTHING: Reply = { names: [], colours: new Uint32Array(), rows: new Uint32Array() };

/** The page sends the module with each request, and the worker makes one instance of it. */
export interface Call {
  module: WebAssembly.Module;
  request: Request;
}

/** After a crash, the instance is of no more use. */
export type Outcome = { reply: Reply } | { crash: string };
