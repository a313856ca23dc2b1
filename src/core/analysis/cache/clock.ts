import type { SizedCall } from '../facts';

/** A guess at how long a reply takes: calls that overlap are often logged in the order of their answers. */
const TOLERATED_DISORDER_MS = 60_000;

export function isOutOfOrder(earlier: SizedCall | undefined, later: SizedCall | undefined): boolean {
  const from = earlier?.call.timeMs ?? null;
  const to = later?.call.timeMs ?? null;
  return from !== null && to !== null && to < from - TOLERATED_DISORDER_MS;
}

/** When a call was sent. Null for both calls of a pair that runs backwards, as either could be the wrong one. */
export function trustedTimeMs(calls: SizedCall[], index: number): number | null {
  const sized = calls[index];
  if (isOutOfOrder(calls[index - 1], sized) || isOutOfOrder(sized, calls[index + 1])) return null;
  return sized?.call.timeMs ?? null;
}

export interface TimedCall<Facts> {
  facts: Facts;
  thread: number;
  timeMs: number | null;
  /** The latest time in its thread so far, since a call never moves ahead of an earlier one. NaN once a time is missing. */
  latestMs: number;
  /** The same for its place in the file. */
  latestByteOffset: number;
}

/**
 * The calls of all threads, which share a cache. Where a time is missing, the file's order stands in. A thread that has
 * a call of an earlier result in `starts` is listed from that call on.
 */
export function inOrderSent<Facts extends SizedCall>(
  threads: Facts[][],
  starts: ReadonlyMap<number, TimedCall<Facts>> = new Map(),
): TimedCall<Facts>[] {
  const all: TimedCall<Facts>[] = [];
  for (const [thread, calls] of threads.entries()) {
    const start = starts.get(thread);
    if (start) all.push(start);
    let { latestMs = -Infinity, latestByteOffset = 0 } = start ?? {};
    for (const facts of start ? calls.slice(start.facts.index + 1) : calls) {
      const timeMs = trustedTimeMs(calls, facts.index);
      latestMs = Math.max(latestMs, timeMs ?? NaN);
      latestByteOffset = Math.max(latestByteOffset, facts.call.source.byteOffset);
      all.push({ facts, thread, timeMs, latestMs, latestByteOffset });
    }
  }
  if (threads.length < 2) return all;
  const rank = areAllTimed(all) ? 'latestMs' : 'latestByteOffset';
  return all.sort((a, b) => a[rank] - b[rank]);
}

export function areAllTimed(sent: TimedCall<SizedCall>[]): boolean {
  return sent.every(({ latestMs }) => !Number.isNaN(latestMs));
}
