// A list of the tree's nodes, of tokens or of matches. Only the rows in view are in the document.

import { make } from "./dom";
import { Column, NOTHING, ROW_WIDTH, type Range, type Reply, SORTS } from "./protocol";

const ROW_HEIGHT = 22;
const SPARE_ROWS = 8;
/** Deeper rows are indented no further, and show their depth. */
const DEEPEST_INDENT = 40;
const LONGEST_TEXT = 80;

export interface Listeners {
  /** The pointer or the keyboard is on a row, or has left. */
  onPoint: (range: Range | undefined, reveals: boolean) => void;
  onChoose: (range: Range) => void;
}

export class Rows {
  readonly #list: HTMLElement;
  readonly #sheet = make("div", "sheet");
  readonly #listeners: Listeners;
  #reply: Reply = NOTHING;
  #input = "";
  readonly #folded = new Set<number>();
  /** The rows that no folded one hides, in order. */
  #shown = new Uint32Array();
  #current = -1;

  constructor(list: HTMLElement, listeners: Listeners) {
    this.#list = list;
    this.#listeners = listeners;
    list.append(this.#sheet);
    const draw = (): void => {
      this.#draw();
    };
    list.addEventListener("scroll", draw);
    new ResizeObserver(draw).observe(list);
    list.addEventListener("keydown", (event) => {
      if (this.#press(event.key)) event.preventDefault();
    });
    list.addEventListener("pointerover", ({ target }) => {
      const row = rowOf(target);
      listeners.onPoint(row === undefined ? undefined : this.#range(row), false);
    });
    for (const leaving of ["pointerleave", "blur"]) {
      list.addEventListener(leaving, () => {
        listeners.onPoint(undefined, false);
      });
    }
    list.addEventListener("click", ({ target }) => {
      const row = rowOf(target);
      if (row === undefined) return;
      if ((target as Element).matches(".fold")) this.#fold(row, !this.#folded.has(row));
      this.#move(row);
    });
    list.addEventListener("dblclick", ({ target }) => {
      if (!(target as Element).matches(".fold")) this.#press("Enter");
    });
  }

  get count(): number {
    return this.#reply.rows.length / ROW_WIDTH;
  }

  show(reply: Reply, input: string): void {
    [this.#reply, this.#input, this.#current] = [reply, input, -1];
    this.#folded.clear();
    this.#layOut();
  }

  /** Marks the innermost row that holds the character at `offset`, or else ends there. */
  follow(offset: number): void {
    let [inside, ending] = [-1, -1];
    for (let row = 0; row < this.count; row += 1) {
      const to = this.#cell(row, "to");
      if (this.#cell(row, "from") > offset) continue;
      if (offset < to) inside = row;
      else if (offset === to) ending = row;
    }
    // After the last letter of a name, the name is meant and not what surrounds it.
    const row = inside >= 0 && (ending < inside || !this.#hasChildren(inside)) ? inside : ending;
    const hiding = [...this.#folded].filter((folded) => folded < row && row < this.#after(folded));
    hiding.forEach((folded) => this.#folded.delete(folded));
    if (hiding.length > 0) this.#layOut();
    this.#reveal(row);
  }

  #cell(row: number, column: keyof typeof Column): number {
    return this.#reply.rows[row * ROW_WIDTH + Column[column]] ?? 0;
  }

  #range(row: number): Range {
    return { from: this.#cell(row, "from"), to: this.#cell(row, "to") };
  }

  #hasChildren(row: number): boolean {
    return this.#cell(row + 1, "depth") > this.#cell(row, "depth");
  }

  /** The first row after all that is inside `row`. */
  #after(row: number): number {
    let next = row + 1;
    while (this.#cell(next, "depth") > this.#cell(row, "depth")) next += 1;
    return next;
  }

  #fold(row: number, isFolded: boolean): void {
    if (isFolded) this.#folded.add(row);
    else this.#folded.delete(row);
    this.#layOut();
  }

  #layOut(): void {
    const shown = new Uint32Array(this.count);
    let length = 0;
    for (let row = 0; row < shown.length; row = this.#folded.has(row) ? this.#after(row) : row + 1) {
      shown[length++] = row;
    }
    this.#shown = shown.subarray(0, length);
    this.#sheet.style.height = `${String(length * ROW_HEIGHT)}px`;
    this.#draw();
  }

  /** Does what `key` does in a tree, and tells whether that is anything. */
  #press(key: string): boolean {
    const [row, last] = [Math.max(this.#current, 0), this.#shown.length - 1];
    const [place, page] = [this.#shown.indexOf(this.#current), Math.floor(this.#list.clientHeight / ROW_HEIGHT)];
    const steps = new Map(
      Object.entries({ ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }),
    );
    const step = steps.get(key);
    const isOpen = this.#hasChildren(row) && !this.#folded.has(row);
    if (last < 0) return false;
    if (step !== undefined) this.#move(this.#shown[Math.min(Math.max(place + step, 0), last)] ?? 0);
    else if (key === "Enter") this.#listeners.onChoose(this.#range(row));
    else if (key === "ArrowRight" && isOpen) this.#move(row + 1);
    else if (key === "ArrowRight") this.#fold(row, false);
    else if (key === "ArrowLeft" && isOpen) this.#fold(row, true);
    else if (key === "ArrowLeft") {
      const depth = this.#cell(row, "depth");
      this.#move(this.#shown.findLast((other) => other < row && this.#cell(other, "depth") < depth) ?? row);
    } else return false;
    return true;
  }

  #move(row: number): void {
    this.#reveal(row);
    this.#listeners.onPoint(this.#range(row), true);
  }

  #reveal(row: number): void {
    this.#current = row;
    const top = this.#shown.indexOf(row) * ROW_HEIGHT;
    const list = this.#list;
    if (top >= 0) list.scrollTop = Math.min(Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight), top);
    this.#draw();
  }

  #draw(): void {
    const first = Math.max(Math.floor(this.#list.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const count = Math.ceil(this.#list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const rows = Array.from(this.#shown.subarray(first, first + count), (row) => this.#element(row));
    this.#sheet.style.paddingTop = `${String(first * ROW_HEIGHT)}px`;
    this.#sheet.replaceChildren(...rows);
    this.#list.setAttribute("aria-activedescendant", rows.find((it) => it.ariaSelected === "true")?.id ?? "");
  }

  #quoted(row: number): string {
    const [bytes, { from, to }] = [this.#reply.names[this.#cell(row, "bytes")], this.#range(row)];
    if (bytes) return bytes;
    // The cut may fall between the two units of one character.
    const text = this.#input.slice(from, Math.min(to, from + LONGEST_TEXT)).replace(/[\ud800-\udbff]$/, "");
    return JSON.stringify(text) + (to - from > LONGEST_TEXT ? "…" : "");
  }

  #element(row: number): HTMLElement {
    const [depth, hasChildren] = [this.#cell(row, "depth"), this.#hasChildren(row)];
    const [name = "", label = ""] = [this.#cell(row, "name"), this.#cell(row, "label")].map((it) => this.#reply.names[it]);
    const sort = SORTS[this.#cell(row, "sort")] ?? "node";
    const element = make(
      "div",
      `row ${sort}`,
      make("span", hasChildren ? "fold" : "leaf"),
      make("span", "depth", depth > DEEPEST_INDENT ? `[${String(depth)}] ` : ""),
      make("span", "label", label && `${label}: `),
      make("span", "name", name),
      make("span", "text", hasChildren && sort === "node" ? "" : ` ${this.#quoted(row)}`),
    );
    element.id = `${this.#list.id}-${String(row)}`;
    element.dataset.row = String(row);
    element.style.paddingLeft = `${String(Math.min(depth, DEEPEST_INDENT))}em`;
    element.role = "treeitem";
    element.ariaLevel = String(depth + 1);
    element.ariaSelected = String(row === this.#current);
    element.ariaExpanded = hasChildren ? String(!this.#folded.has(row)) : null;
    return element;
  }
}

function rowOf(target: EventTarget | null): number | undefined {
  const row = (target as Element).closest<HTMLElement>(".row")?.dataset.row;
  return row === undefined ? undefined : Number(row);
}
