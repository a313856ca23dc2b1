import { formatShare, formatTokens, formatUsd, outputMarkOf, type Mark } from './quantities';
import type { ReplayTotals, Simulation, Suggestion } from '../views/replay';

// What the inspector and the terminal both say of a replay.

export interface ComparisonRow {
  name: string;
  real: string;
  replayed: string;
  change: string;
}

const ROWS: [
  string,
  Exclude<keyof ReplayTotals, 'basis' | 'isLowerBound'>,
  (value: number, mark: Mark) => string,
][] = [
  ['Peak window', 'peakTokens', formatTokens],
  ['Input tokens', 'inputTokens', formatTokens],
  ['Cache reads', 'cacheReadTokens', formatTokens],
  ['Cache writes', 'cacheWriteTokens', formatTokens],
  ['Output tokens', 'outputTokens', formatTokens],
  ['Calls', 'calls', (calls) => String(calls)],
  ['Cost', 'costUsd', formatUsd],
];

export function comparisonRows({ before, after }: Simulation): ComparisonRow[] {
  return ROWS.map(([name, key, format]) => {
    const holdsOutput = key === 'outputTokens' || key === 'costUsd';
    const show = (totals: ReplayTotals): string =>
      totals[key] === null
        ? formatUsd(null)
        : format(totals[key], holdsOutput ? outputMarkOf(totals) : totals.basis);
    return { name, real: show(before), replayed: show(after), change: changeOf(before[key], after[key]) };
  });
}

function changeOf(before: number | null, after: number | null): string {
  if (!before || after === null) return '';
  const share = after / before - 1;
  return Math.abs(share) < 0.005 ? '' : `${share > 0 ? '+' : '−'}${formatShare(Math.abs(share))}`;
}

export function suggestionWords({ clear, savedUsd, triedCount }: Suggestion): string {
  if (!clear) return `None of ${triedCount} settings for clearing saves money on this run.`;
  const saving =
    savedUsd === null ? '' : ` It saves ${formatUsd(savedUsd, 'estimated')} against no clearing.`;
  return `The cheapest of ${triedCount} settings clears above ${formatTokens(clear.triggerTokens)} tokens, at least ${formatTokens(clear.clearAtLeastTokens)} at a time.${saving}`;
}
