// Keeps a state for each entry of the browser's history. The link lags behind typing and may not hold all.

import { type State, checked, decode, encode } from "./link";

/** What the browser keeps with an entry. It has the state only if the link cannot. */
interface Entry {
  id: number;
  state?: State;
}

const UNSAVED = "ichor-playground-unsaved";

/** By id: the last state of each entry that has been left since the page was loaded. */
const left = new Map<number, State>();
let current = 0;
/** Counts the saves and the moves, so that a save can tell that it has been overtaken. */
let version = 0;

/** The state of the entry that the browser has come to, if it has one. It throws if the link is damaged. */
export async function arrive(before?: State): Promise<State | undefined> {
  if (before) left.set(current, before);
  const entry = (history.state as Entry | null) ?? { id: Math.random() };
  [current, version] = [entry.id, version + 1];
  history.replaceState(entry, "");
  const known = left.get(current) ?? keptForReload() ?? entry.state;
  return known ?? (location.hash.length > 1 ? decode(location.hash.slice(1)) : undefined);
}

/** Puts `state` in the link, and tells whether all of it fits. If not, the link leaves out the input. */
export async function save(state: State): Promise<boolean> {
  const own = ++version;
  const whole = await encode(state);
  const fragment = whole ?? (await encode({ ...state, input: "" })) ?? "";
  if (own === version) {
    history.replaceState({ id: current }, "", `#${fragment}`);
    // A browser may refuse so much, and has the link by then.
    if (!whole) history.replaceState({ id: current, state }, "");
  }
  return whole !== undefined;
}

/** Begins a new entry, from which Back returns to `before`. */
export async function push(before: State): Promise<void> {
  left.set(current, before);
  await save(before);
  [current, version] = [Math.random(), version + 1];
  history.pushState({ id: current }, "");
}

/** Keeps `state` over a reload, which may come before the next save. */
export function keepForReload(state: State): void {
  try {
    sessionStorage.setItem(UNSAVED, JSON.stringify({ hash: location.hash, state }));
  } catch {
    // Storage is full or turned off, and the entry still has all but the last keys.
  }
}

/** What `keepForReload` kept, if that was under this link. */
function keptForReload(): State | undefined {
  try {
    const saved = JSON.parse(sessionStorage.getItem(UNSAVED) ?? "{}") as { hash?: string; state?: unknown };
    sessionStorage.removeItem(UNSAVED);
    return saved.hash === location.hash ? checked(saved.state) : undefined;
  } catch {
    return undefined;
  }
}
