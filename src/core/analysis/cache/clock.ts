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
}

/** The calls of all threads, which share a cache. Where a time is missing, the file's order stands in. */
export function inOrderSent<Facts extends SizedCall>(threads: Facts[][]): TimedCall<Facts>[] {
  const all: TimedCall<Facts>[] = [];
  for (const [thread, calls] of threads.entries())
    for (const facts of calls) all.push({ facts, thread, timeMs: trustedTimeMs(calls, facts.index) });
  return threads.length > 1 ? interleaved(all) : all;
}

function interleaved<Facts extends SizedCall>(all: TimedCall<Facts>[]): TimedCall<Facts>[] {
  const isTimed = all.every(({ timeMs }) => timeMs !== null);
  let latest = { thread: -1, rank: 0 };
  const ranked = all.map((timed) => {
    const own = isTimed ? (timed.timeMs as number) : timed.facts.call.source.byteOffset;
    // A call never moves ahead of an earlier one of its own thread.
    latest = {
      thread: timed.thread,
      rank: timed.thread === latest.thread ? Math.max(own, latest.rank) : own,
    };
    return { timed, rank: latest.rank };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ timed }) => timed);
}
