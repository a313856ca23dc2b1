import { isAbsolute } from 'pathe';
import { remember } from '../../basics/remember';
import { addTo, dearestFirst } from '../../views/amounts';
import type { Amount } from '../../views/profile';
import { joinedOver, type PeriodRun } from './period-runs';

export interface CostlyFile extends Amount {
  path: string;
  runs: number;
}

// Guesses, which keep the lens rare. Two million tokens are about a dollar at the price of a cache read.
const LEAST_USD = 1;
const LEAST_UNPRICED_TOKENS = 2_000_000;
const MOST_FILES = 10;

/** The files whose contents cost most to carry, whichever tool read them. */
export function costlyFilesOf(runs: PeriodRun[]): CostlyFile[] {
  const files = new Map<string, CostlyFile>();
  for (const { days } of runs) {
    const read = new Set<CostlyFile>();
    for (const [part, , path, tokens, costUsd] of joinedOver(days, (day) => day.leaves)) {
      if (part !== 'retrieved' || !isAbsolute(path)) continue;
      const file = remember(files, path, () => ({ path, runs: 0, tokens: 0, costUsd: 0 }));
      addTo(file, tokens, costUsd);
      read.add(file);
    }
    for (const file of read) file.runs++;
  }
  return [...files.values()]
    .filter(({ costUsd, tokens }) => (costUsd > 0 ? costUsd >= LEAST_USD : tokens >= LEAST_UNPRICED_TOKENS))
    .sort(dearestFirst)
    .slice(0, MOST_FILES);
}
