// Starts the playground, and ties its controls to the engine and the link.

import { cheatSheet } from "./cheat-sheet";
import { fill, find, make } from "./dom";
import { Abandoned, Engine } from "./engine";
import { EXAMPLES, FIRST } from "./examples";
import * as link from "./link";
import { Page } from "./page";
import { refresh, sourceOf } from "./refresh";
import { type Job, Scheduler } from "./scheduler";

/** How long typing must pause before the link, and advice that is costly to find, are worked out. */
const PAUSE_MS = 400;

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
  const timer = linkTimer;
  const fragment = await link.encode(page.state);
  if (timer === linkTimer) history.replaceState(null, "", `#${fragment ?? ""}`);
  return fragment !== undefined;
}

function notify(message: string): void {
  find("notice", HTMLElement).textContent = message;
}

async function openLink(fallback: link.State): Promise<void> {
  clearTimeout(linkTimer);
  notify("");
  const state = await link.read().catch(() => {
    notify("This link is cut short or damaged, so it was not opened.");
  });
  page.state = state ?? fallback;
  onEdit();
}

async function copyLink(): Promise<void> {
  if (!(await saveLink())) {
    notify("This is too much text for a link.");
    return;
  }
  try {
    await navigator.clipboard.writeText(location.href);
    notify("The link is copied.");
  } catch {
    notify("Copy the link from the address bar.");
  }
}

const examples = find("examples", HTMLSelectElement);
fill(examples, [...EXAMPLES.keys()], "", "Choose…");
examples.addEventListener("change", () => {
  const example = EXAMPLES.get(examples.value);
  if (!example) return;
  // Going back then returns to what the example has replaced.
  const before = page.state;
  page.state = { ...example, tab: page.tabs.current };
  onEdit();
  clearTimeout(linkTimer);
  void link.encode(before).then((fragment) => {
    history.replaceState(null, "", `#${fragment ?? ""}`);
    history.pushState(null, "");
    return saveLink();
  });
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
find("notice", HTMLElement).addEventListener("click", () => {
  notify("");
});
find("theme", HTMLElement).addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

await openLink(FIRST);
addEventListener("hashchange", () => void openLink(page.state));
addEventListener("pagehide", () => {
  link.keepForReload(page.state);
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
