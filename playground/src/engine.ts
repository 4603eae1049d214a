// The page's handle on the worker. It replaces a worker that has crashed or has been given up on.

import type { Call, Outcome, Reply, Request, Source } from "./protocol";

/** The work was stopped, because what it was about has changed. */
export class Abandoned extends Error {}

/** It takes one request at a time. */
export class Engine {
  readonly #module: WebAssembly.Module;
  #worker: Worker | undefined;
  #reject: ((reason: Error) => void) | undefined;
  /** What the worker has loaded, and what it said of that. */
  #loaded: { key: string; reply: Reply } | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  async load(source: Source): Promise<Reply> {
    const key = JSON.stringify(source);
    if (this.#loaded?.key !== key) {
      this.#loaded = { key, reply: await this.ask({ kind: "load", ...source }) };
    }
    return this.#loaded.reply;
  }

  ask(request: Request): Promise<Reply> {
    const worker = (this.#worker ??= new Worker("worker.js", { type: "module" }));
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      worker.onmessage = ({ data }: MessageEvent<Outcome>) => {
        if ("crash" in data) this.#stop(new Error(data.crash));
        else resolve(data.reply);
      };
      worker.onerror = () => {
        this.#stop(new Error("the worker failed"));
      };
      worker.postMessage({ module: this.#module, request } satisfies Call);
    });
  }

  /** Ends the request that is running. */
  abandon(): void {
    this.#stop(new Abandoned());
  }

  #stop(reason: Error): void {
    this.#worker?.terminate();
    this.#worker = this.#loaded = undefined;
    this.#reject?.(reason);
  }
}
