// Runs one job at a time, and of those that wait only the latest.

/** How long a job may run before it shows as slow, and gives way to a later one. */
const PATIENCE_MS = 700;

/** `isStale` tells the job that a later one is waiting, so that its results are of no use. */
export type Job = (isStale: () => boolean) => Promise<void>;

export interface Hooks {
  /** Makes the running job fail soon. */
  abandon(): void;
  onError(error: unknown): void;
  onActivity(activity: "idle" | "busy" | "slow"): void;
}

export class Scheduler {
  readonly #hooks: Hooks;
  #waiting: Job | undefined;
  #activity: "idle" | "busy" | "slow" = "idle";

  constructor(hooks: Hooks) {
    this.#hooks = hooks;
  }

  run(job: Job): void {
    this.#waiting = job;
    if (this.#activity === "idle") void this.#drain();
    else if (this.#activity === "slow") this.#hooks.abandon();
  }

  async #drain(): Promise<void> {
    for (let job = this.#waiting; job; job = this.#waiting) {
      this.#waiting = undefined;
      this.#enter("busy");
      const timer = setTimeout(() => {
        this.#enter("slow");
        if (this.#waiting) this.#hooks.abandon();
      }, PATIENCE_MS);
      try {
        await job(() => this.#waiting !== undefined);
      } catch (error) {
        this.#hooks.onError(error);
      }
      clearTimeout(timer);
    }
    this.#enter("idle");
  }

  #enter(activity: "idle" | "busy" | "slow"): void {
    this.#activity = activity;
    this.#hooks.onActivity(activity);
  }
}
