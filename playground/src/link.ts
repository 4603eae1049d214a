// Keeps the page's state in its link, as compressed JSON after the `#`, which no server sees.

import type { Source } from "./protocol";

export interface State extends Source {
  input: string;
  query: string;
  tab: string;
}

export const BLANK: State = {
  grammar: "",
  notation: "aether",
  engine: "",
  root: "",
  second: "",
  secondName: "tokens.aether",
  input: "",
  query: "",
  tab: "tree",
};

/** A short link can hold gigabytes. */
const MOST_BYTES = 16 << 20;
/** Browsers refuse a link of about 2 MiB. */
const LONGEST_LINK = 2_000_000;

/** The state that `json` holds. What is absent or is no text gets its default. */
export function checked(json: unknown): State {
  const fields = Object.entries(BLANK).map(([name, fallback]: [string, unknown]) => {
    const value = (json as Record<string, unknown>)[name];
    return [name, typeof value === "string" ? value : fallback];
  });
  return Object.fromEntries(fields) as State;
}

/** The part of a link after its `#`, unless the state is too large for one. */
export async function encode(state: State): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(state)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  if (json.size > MOST_BYTES || (packed.byteLength * 4) / 3 > LONGEST_LINK) return undefined;
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It throws if `fragment` is damaged. */
export async function decode(fragment: string): Promise<State> {
  const packed = Uint8Array.from(atob(fragment.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error("the link holds too much");
      controller.enqueue(chunk);
    },
  });
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
  return checked(await new Response(stream).json());
}
