// Runs the engine off the page's thread, so that no grammar or input can freeze the page.

import type { Call, Outcome, Reply, Request } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  request(length: number): number;
  answer(): number;
  part_start(index: number): number;
  part_length(index: number): number;
}

let instance: Exports | undefined;

function ask(engine: Exports, request: Request): Reply {
  // Half of a surrogate pair is no text for Rust. Its replacement is as long, so offsets hold.
  const json = JSON.stringify(request, (_, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value));
  const bytes = new TextEncoder().encode(json);
  const address = engine.request(bytes.length) >>> 0;
  new Uint8Array(engine.memory.buffer, address, bytes.length).set(bytes);
  engine.answer();
  const part = (index: number): ArrayBuffer => {
    const start = engine.part_start(index) >>> 0;
    return engine.memory.buffer.slice(start, start + engine.part_length(index));
  };
  const head = JSON.parse(new TextDecoder().decode(part(0))) as Omit<Reply, "colours" | "rows">;
  return { ...head, colours: new Uint32Array(part(1)), rows: new Uint32Array(part(2)) };
}

self.onmessage = ({ data }: MessageEvent<Call>) => {
  try {
    instance ??= new WebAssembly.Instance(data.module).exports as unknown as Exports;
    const reply = ask(instance, data.request);
    self.postMessage({ reply } satisfies Outcome, { transfer: [reply.colours.buffer, reply.rows.buffer] });
  } catch (error) {
    self.postMessage({ crash: String(error) } satisfies Outcome);
  }
};
