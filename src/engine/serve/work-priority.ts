/** Longer than the gap between the keystrokes of someone who steps through a run. */
const QUIET_MS = 300;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Lets work that nobody waits for stand back from the work that somebody does. The engine has one thread. */
export class WorkPriority {
  private urgentCount = 0;
  private lastUrgentMs = -Infinity;

  async urgently<Result>(work: () => Promise<Result>): Promise<Result> {
    this.urgentCount++;
    try {
      return await work();
    } finally {
      this.urgentCount--;
      this.lastUrgentMs = performance.now();
    }
  }

  /** Resolves when nothing urgent has been under way for a moment. */
  async quiet(): Promise<void> {
    // A request that arrived during the last piece of work has not even been read yet.
    do await sleep(this.urgentCount > 0 ? QUIET_MS : Math.max(5, this.restMs()));
    while (this.urgentCount > 0 || this.restMs() > 0);
  }

  private restMs(): number {
    return this.lastUrgentMs + QUIET_MS - performance.now();
  }
}
