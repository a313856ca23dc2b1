import type { Analysis } from '../../analysis/facts';
import { peakCallOf } from '../../analysis/peak';
import { outcomeOf, type Outcome } from '../../analysis/replay/outcome';
import { planReplay } from '../../analysis/replay/plan';
import { mainThreadOf } from '../../analysis/replay/replay';
import { aboutTokens, formatShare, formatTokens, formatUsd } from '../../wording/quantities';
import type { Policy, ReplayTotals, ReplayView } from '../../views/replay';
import type { Profile } from '../profile';
import { knownPartOf } from '../../model/quantity';

/** A smaller difference is within the error of a replay. */
export const LEAST_SHARE_OF_COST = 0.005;

/** The totals are the whole run's, and the series are those of `thread`. */
export async function buildReplayView(
  profile: Profile,
  policy: Policy,
  thread = mainThreadOf(profile.analysis).index,
): Promise<ReplayView> {
  const { analysis } = profile;
  const shown = analysis.threads[thread] ?? mainThreadOf(analysis);
  const outcome = outcomeOf(analysis, await planReplay(analysis, policy, profile.textsOf), shown);
  const before = realTotals(analysis);
  const { calls } = shown;
  const savedUsd = differenceUsd(before, outcome.totals);
  return {
    before,
    after: outcome.totals,
    savedUsd,
    rewriteUsd: outcome.rewriteUsd,
    verdict: verdictOf(before, outcome, savedUsd),
    real: {
      inputTokens: calls.map(({ inputTokens }) => inputTokens),
      spentUsd: runningTotals(calls.map(({ costUsd }) => costUsd)),
    },
    replayed: { inputTokens: outcome.inputTokens, spentUsd: runningTotals(outcome.costsUsd) },
    edits: outcome.edits,
  };
}

export function realTotals(analysis: Analysis): ReplayTotals {
  return { ...analysis.totals, peakTokens: peakCallOf(analysis)?.inputTokens ?? 0 };
}

/** Over the calls that have a price. Null where the replay prices other calls than the run does. */
function differenceUsd(before: ReplayTotals, after: ReplayTotals): number | null {
  if (before.cost.state === 'unknown' || after.cost.state === 'unknown') return null;
  return (before.costUsd === null) === (after.costUsd === null) ? before.cost.value - after.cost.value : null;
}

function runningTotals(costsUsd: (number | null)[]): number[] | null {
  let totalUsd = 0;
  return costsUsd.includes(null) ? null : costsUsd.map((costUsd) => (totalUsd += costUsd ?? 0));
}

function verdictOf(
  before: ReplayTotals,
  { totals: after, rewriteUsd }: Outcome,
  savedUsd: number | null,
): string {
  const usd = (amount: number): string => formatUsd(amount, 'estimated');
  const isSamePeak = formatTokens(after.peakTokens) === formatTokens(before.peakTokens);
  const peak = isSamePeak
    ? ''
    : ` The peak window goes from ${formatTokens(before.peakTokens, before.basis)} to ${aboutTokens(after.peakTokens)}.`;
  const beforeUsd = knownPartOf(before.cost);
  if (savedUsd === null || !beforeUsd) return `The run has no price, so only tokens can be compared.${peak}`;
  const share = Math.abs(savedUsd) / beforeUsd;
  if (share < LEAST_SHARE_OF_COST) return `It costs the same as the real run.${peak}`;
  if (savedUsd > 0) return `It saves ${usd(savedUsd)} (${formatShare(share)}).${peak}`;
  const isFromRewrites = rewriteUsd !== null && rewriteUsd > -savedUsd * (1 + LEAST_SHARE_OF_COST);
  const cause = isFromRewrites
    ? `: rewriting the cache costs ${usd(rewriteUsd)}, and the rest saves only ${usd(rewriteUsd + savedUsd)}`
    : '';
  return `It loses ${usd(-savedUsd)} (${formatShare(share)})${cause}.${peak}`;
}
