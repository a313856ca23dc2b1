import { remember } from '../../basics/remember';
import type { Thread } from '../../model/trace';

/**
 * A run may open with a lone side call, such as one that writes a title. The earliest thread at the top
 * that has a second call then takes its id and its place.
 */
export class MainThread {
  /** In the order of their first calls. */
  private readonly ranks = new Map<Thread, number>();

  constructor(private readonly threads: Thread[]) {}

  /** Call it whenever a thread has gained a call. */
  noteCall(thread: Thread): void {
    const { ranks } = this;
    const rank = remember(ranks, thread, () => ranks.size);
    const [main = thread] = this.threads;
    if (thread.parentId !== null || thread.calls.length !== 2) return;
    if (main.calls.length > 1 && Number(ranks.get(main)) <= rank) return;
    const [opening = main] = ranks.keys();
    this.swapWithFirst(opening);
    this.swapWithFirst(thread);
  }

  private swapWithFirst(other: Thread): void {
    const { threads } = this;
    const [first = other] = threads;
    const swapped = new Map([
      [first.id, other.id],
      [other.id, first.id],
    ]);
    for (const thread of threads) {
      thread.id = swapped.get(thread.id) ?? thread.id;
      thread.parentId &&= swapped.get(thread.parentId) ?? thread.parentId;
    }
    threads[threads.indexOf(other)] = first;
    threads[0] = other;
  }
}
