// Starts the playground, and ties its controls to the engine and the link.

import { cheatSheet } from "./cheat-sheet";
import { fill, find, make } from "./dom";
import { Abandoned, Engine } from "./engine";
import * as entries from "./entries";
import { EXAMPLES, FIRST } from "./examples";
import type { State } from "./link";
import { Page } from "./page";
import { refresh, sourceOf } from "./refresh";
import { type Job, Scheduler } from "./scheduler";

/** How long typing must pause before the link, and advice that is costly to find, are worked out. */
const PAUSE_MS = 400;

const COPIED = "The link is copied.";
const TOO_LONG = "This is too much text for a link, which leaves out the input.";

const examples = find("examples", HTMLSelectElement);
const notice = find("notice", HTMLElement);
const page = new Page(onEdit);
let engine: Engine | undefined;
let [linkTimer, adviceTimer] = [0, 0];

const scheduler = new Scheduler({
  abandon: () => engine?.abandon(),
  onError(error) {
    if (error instanceof Abandoned) return;
    page.say(`The engine stopped (${String(error)}). Your text is safe, and the next edit starts it again.`, "bad");
  },
  onActivity(activity) {
    document.body.dataset.activity = activity;
    if (activity === "slow") page.say("Working… An edit stops it.", "plain");
  },
});

/** Runs `job` once the engine is there and free. */
function schedule(job: (engine: Engine, isStale: () => boolean) => ReturnType<Job>): void {
  clearTimeout(adviceTimer);
  const ready = engine;
  if (ready) scheduler.run((isStale) => job(ready, isStale));
}

function onEdit(): void {
  if (notice.textContent === COPIED) notify("");
  clearTimeout(linkTimer);
  linkTimer = window.setTimeout(() => void saveLink(), PAUSE_MS);
  schedule(async (engine, isStale) => {
    const [first, ...others] = (await refresh(page, engine, isStale))?.problems ?? [];
    if (!first) return;
    adviceTimer = window.setTimeout(() => {
      schedule(async (engine, isStale) => {
        const { text } = await engine.ask({ kind: "order", input: page.state.input });
        if (text && !isStale()) page.listProblems("input", [{ ...first, details: [...first.details, text] }, ...others]);
      });
    }, PAUSE_MS);
  });
}

/** Puts the state in the link, and tells whether it fits. */
async function saveLink(): Promise<boolean> {
  const fits = await entries.save(page.state);
  if (!fits) notify(TOO_LONG);
  else if (notice.textContent === TOO_LONG) notify("");
  return fits;
}

function notify(message: string): void {
  notice.textContent = message;
}

/** Shows the entry of the history that the browser has come to, from the state `before` if the page had one. */
async function openEntry(before?: State): Promise<void> {
  clearTimeout(linkTimer);
  notify("");
  examples.value = "";
  const state = await entries.arrive(before).catch(() => {
    notify("This link is cut short or damaged, so it was not opened.");
  });
  page.state = state ?? before ?? FIRST;
  onEdit();
}

async function copyLink(): Promise<void> {
  if (!(await saveLink())) return;
  try {
    await navigator.clipboard.writeText(location.href);
    notify(COPIED);
  } catch {
    notify("Copy the link from the address bar.");
  }
}

fill(examples, [...EXAMPLES.keys()], "", "Choose…");
examples.addEventListener("change", () => {
  const example = EXAMPLES.get(examples.value);
  if (!example) return;
  // Going back then returns to what the example has replaced.
  const before = page.state;
  page.state = { ...example, tab: page.tabs.current };
  onEdit();
  clearTimeout(linkTimer);
  void entries.push(before).then(saveLink);
});

find("sample", HTMLElement).addEventListener("click", () => {
  schedule(async (engine, isStale) => {
    await engine.load(sourceOf(page.state));
    const { text, failure = "" } = await engine.ask({ kind: "sample", seed: Math.floor(Math.random() * 2 ** 32) });
    if (isStale()) return;
    if (text === undefined) page.say(failure, "bad");
    else page.editors.input.text = text;
  });
});

find("cheat-sheet", HTMLElement).append(...cheatSheet());
find("download", HTMLElement).addEventListener("click", () => {
  const anchor = Object.assign(make("a", ""), { download: "parser.rs", href: URL.createObjectURL(new Blob([page.rust.text])) });
  anchor.click();
  URL.revokeObjectURL(anchor.href);
});
find("share", HTMLElement).addEventListener("click", () => void copyLink());
notice.addEventListener("click", () => {
  notify("");
});
find("theme", HTMLElement).addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

await openEntry();
addEventListener("popstate", () => void openEntry(page.state));
addEventListener("pagehide", () => {
  entries.keepForReload(page.state);
});

try {
  const module = await WebAssembly.compile(await (await fetch("playground.wasm")).arrayBuffer());
  const started = new Engine(module);
  page.offer(await started.ask({ kind: "choices" }));
  engine = started;
  onEdit();
} catch (error) {
  page.say(`The engine could not be loaded: ${String(error)}`, "bad");
}
