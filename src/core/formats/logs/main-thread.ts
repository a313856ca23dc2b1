import type { Thread } from '../../model/trace';

/**
 * A run may open with a lone side call, such as one that writes a title. The longest thread at the top
 * then takes its id and its place, for as long as that holds.
 */
export class MainThread {
  private longest: Thread | undefined;
  private opening: Thread | undefined;

  constructor(private readonly threads: Thread[]) {}

  /** Call it whenever a thread has gained a call. */
  noteCall(thread: Thread): void {
    const opening = (this.opening ??= thread);
    this.longest ??= thread;
    if (thread.parentId === null && thread.calls.length > this.longest.calls.length) this.longest = thread;
    const main = opening.calls.length > 1 ? opening : this.longest;
    if (this.threads[0] === main) return;
    this.swapWithFirst(opening);
    this.swapWithFirst(main);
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
