import { formatQuantity, formatShare, formatTokens, formatUsd } from './quantities';
import {
  LEAST_SERVER_COMPACTION_TOKENS,
  type Policy,
  type ReplayTotals,
  type ReplayView,
  type Simulation,
  type Suggestion,
} from '../views/replay';
import { asCompleteAs, countAmong, knownPartOf, type Quantity } from '../model/quantity';

// What the inspector and the terminal both say of a replay.

export interface ComparisonRow {
  name: string;
  real: string;
  replayed: string;
  change: string;
}

const ROWS: [string, (totals: ReplayTotals) => Quantity][] = [
  ['Peak window', ({ input, peakTokens }) => asCompleteAs(input, peakTokens)],
  ['Input tokens', ({ input }) => input],
  ['Cache reads', ({ cacheRead }) => cacheRead],
  ['Cache writes', ({ cacheWrite }) => cacheWrite],
  ['Output tokens', ({ output }) => output],
  ['Calls', ({ input, calls }) => countAmong(input, calls)],
  ['Cost', ({ cost }) => cost],
];

export function comparisonRows({ before, after, savedUsd }: Simulation): ComparisonRow[] {
  return ROWS.map(([name, measure]) => {
    const [real, replayed] = [measure(before), measure(after)];
    const isComparable = real.unit !== 'usd' || savedUsd !== null;
    const change = isComparable ? changeOf(knownPartOf(real), knownPartOf(replayed)) : '';
    return { name, real: formatQuantity(real), replayed: formatQuantity(replayed), change };
  });
}

function changeOf(before: number | null, after: number | null): string {
  if (!before || after === null) return '';
  const share = after / before - 1;
  return Math.abs(share) < 0.005 ? '' : `${share > 0 ? '+' : '−'}${formatShare(Math.abs(share))}`;
}

export function suggestionWords({ clear, isOwn, savedUsd, triedCount }: Suggestion): string {
  if (!clear) return `None of ${triedCount} settings for clearing saves money on this run.`;
  const saving =
    savedUsd === null ? '' : ` It saves ${formatUsd(savedUsd, 'estimated')} against no clearing.`;
  if (isOwn) return `Your setting is the cheapest of the ${triedCount} that were tried.${saving}`;
  return `The cheapest of ${triedCount} settings clears above ${formatTokens(clear.triggerTokens)} tokens, at least ${formatTokens(clear.clearAtLeastTokens)} at a time.${saving}`;
}

/** Says so where the API of the user's own program cannot compact as early as the policy does. */
export function leftOutOfRequest({ compact }: Policy, { advice }: ReplayView): string {
  return advice?.lever === 'code' && compact && compact.triggerTokens < LEAST_SERVER_COMPACTION_TOKENS
    ? `Anthropic's API compacts at no less than ${formatTokens(LEAST_SERVER_COMPACTION_TOKENS)} tokens, so its context_management cannot hold this compaction.`
    : '';
}
