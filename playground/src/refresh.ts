// Brings all that the page shows up to date with its state.

import { find } from "./dom";
import type { Engine } from "./engine";
import type { State } from "./link";
import type { Page } from "./page";
import { NOTHING, type Reply, type Request, type Source } from "./protocol";

export function sourceOf({ grammar, notation, engine, root, second, secondName }: State): Source {
  return { grammar, notation, engine, root, second, secondName };
}

/** Shows each result as it comes, until `isStale`. Gives the reply about the input. */
export async function refresh(page: Page, engine: Engine, isStale: () => boolean): Promise<Reply | undefined> {
  const state = page.state;
  const { input, query } = state;
  const loaded = await engine.load(sourceOf(state));
  if (isStale()) return;
  page.showGrammar(loaded);

  const parsed = await engine.ask({ kind: "parse", input });
  if (isStale()) return;
  const errors = parsed.problems ?? [];
  page.editors.input.show(parsed, errors);
  page.listProblems("input", errors);
  page.lists.tree.show(parsed, input);
  let summary = counted(page.lists.tree.count, "node", parsed.isCut);

  const tab = page.tabs.current;
  const requests: Record<typeof tab, Request | undefined> = {
    tree: undefined,
    tokens: { kind: "tokens", input },
    diagram: { kind: "diagram" },
    query: query.trim() ? { kind: "query", input, query } : undefined,
    rust: { kind: "rust" },
  };
  const request = requests[tab];
  const reply = request ? await engine.ask(request) : NOTHING;
  if (isStale()) return;
  if (tab === "diagram") showDiagram(reply.text ?? "");
  if (tab === "rust") {
    page.rust.text = reply.text ?? "";
    find("download", HTMLButtonElement).disabled = !reply.text;
  }
  if (tab === "tokens" || tab === "query") {
    page.lists[tab].show(reply, input);
    summary = counted(page.lists[tab].count, tab === "query" ? "capture" : "token", reply.isCut);
    page.editors.query.show(NOTHING, reply.problems ?? []);
    page.listProblems("query", reply.problems ?? []);
  }
  if (page.editors.input.hasFocus) page.follow(page.editors.input.cursor);

  const failure = parsed.failure ?? reply.failure ?? (reply.problems?.length ? "The query has an error." : "");
  if (failure) page.say(failure, "bad");
  else if (errors.length > 0) page.say(`${counted(errors.length, "error", parsed.hasMoreProblems)}, ${summary}`, "bad");
  else page.say(`Parsed: ${summary}`, "good");
  return parsed;
}

function counted(count: number, noun: string, isCut = false): string {
  return `${isCut ? "the first " : ""}${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function showDiagram(html: string): void {
  // The frame runs no script. Its links lead within it, and it has no room for the page's index.
  const head = '<base href="about:srcdoc"><style>nav, h1 { display: none }</style>';
  const frame = find("diagram", HTMLIFrameElement);
  // A new page in the same frame would be an entry of the browser's history.
  if (frame.srcdoc !== html + head) frame.replaceWith(Object.assign(frame.cloneNode(), { srcdoc: html + head }));
}
