import type { SummarizedRun } from './run-summary';

/**
 * For each run that holds calls of another, the keys of those calls. A call counts in the run that began first and,
 * since a fork begins with its original, in the one of those that ended first.
 */
export function findCopies(runs: SummarizedRun[]): Map<SummarizedRun, number[]> {
  const seen = new Set<number>();
  const copies = new Map<SummarizedRun, number[]>();
  for (const run of runs.toSorted(originalFirst)) {
    const copied = run.callKeys.filter((key) => seen.has(key));
    if (copied.length > 0) copies.set(run, copied);
    for (const key of run.callKeys) seen.add(key);
  }
  return copies;
}

/** A copy's times can differ from the original's by some milliseconds, so a start counts to the minute. */
function originalFirst(a: SummarizedRun, b: SummarizedRun): number {
  const [firstA, lastA] = a.spanMs ?? [0, 0];
  const [firstB, lastB] = b.spanMs ?? [0, 0];
  const minutes = Math.floor(firstA / 60_000) - Math.floor(firstB / 60_000);
  return minutes || lastA - lastB || a.callKeys.length - b.callKeys.length || (a.file < b.file ? -1 : 1);
}
