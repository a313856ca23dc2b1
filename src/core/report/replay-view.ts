import type { Analysis } from '../analysis/facts';
import { peakCallOf } from '../analysis/peak';
import { outcomeOf, type Outcome } from '../analysis/replay/outcome';
import { planReplay } from '../analysis/replay/plan';
import { mainThreadOf } from '../analysis/replay/replay';
import type { Plan } from '../analysis/replay/sizing';
import { aboutTokens, formatShare, formatTokens, formatUsd } from '../model/display';
import { InputError } from '../model/input-error';
import {
  DEFAULT_CLEARING,
  type Clearing,
  type Policy,
  type ReplayTotals,
  type ReplayView,
  type Suggestion,
} from '../model/replay';
import type { Profile } from './profile';

/** A smaller difference is within the error of a replay. */
const LEAST_SHARE_OF_COST = 0.005;
/** Of the peak window. */
const TRIGGER_SHARES = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
const CLEAR_AT_LEAST_SHARES = [0.05, 0.1, 0.2, 0.3, 0.45];
/** Each setting is a whole replay, so a longer run tries every second one. */
const MOST_CALLS_FOR_ALL = 3000;

export async function buildReplayView(profile: Profile, policy: Policy): Promise<ReplayView> {
  const { analysis } = profile;
  const outcome = outcomeOf(analysis, await planOf(profile, policy));
  const before = realTotals(analysis);
  const { calls } = mainThreadOf(analysis);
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

/** The cheapest trigger and batch, with the rest of the policy. `keep` is not searched: less is always cheaper, and riskier. */
export async function suggestClearing(profile: Profile, policy: Policy): Promise<Suggestion> {
  const { analysis } = profile;
  const plan = await planOf(profile, policy);
  const costUnder = (clear: Clearing | undefined): number | null => {
    try {
      return outcomeOf(analysis, { ...plan, policy: { ...policy, clear } }).totals.costUsd;
    } catch (error) {
      // Another model's window may hold the run under one setting, and not under another.
      if (error instanceof InputError) return Infinity;
      throw error;
    }
  };
  const withoutUsd = costUnder(undefined);
  if (withoutUsd === null)
    throw new InputError('The model has no price, so no setting can be called the cheapest.');
  const settings = clearingsFor(realTotals(analysis), policy.clear ?? DEFAULT_CLEARING);
  // Of two that cost the same, the one that clears later.
  const [best] = settings
    .map((clear) => ({ clear, costUsd: costUnder(clear) ?? Infinity }))
    .reverse()
    .sort((a, b) => a.costUsd - b.costUsd);
  const triedCount = settings.length;
  if (!best || !(best.costUsd < withoutUsd * (1 - LEAST_SHARE_OF_COST)))
    return { clear: null, savedUsd: null, triedCount };
  return {
    clear: best.clear,
    savedUsd: Number.isFinite(withoutUsd) ? withoutUsd - best.costUsd : null,
    triedCount,
  };
}

function planOf(profile: Profile, policy: Policy): Promise<Plan> {
  return planReplay(profile.analysis, policy, profile.textsOf);
}

function clearingsFor({ peakTokens, calls }: ReplayTotals, base: Clearing): Clearing[] {
  const thousands = (share: number): number => Math.max(1, Math.round((peakTokens * share) / 1000)) * 1000;
  const thinned = (shares: number[]): number[] =>
    shares.filter((_, index) => calls <= MOST_CALLS_FOR_ALL || index % 2 === 1);
  return thinned(TRIGGER_SHARES).flatMap((trigger) =>
    thinned(CLEAR_AT_LEAST_SHARES)
      .filter((least) => least < trigger)
      .map((least) => ({
        ...base,
        triggerTokens: thousands(trigger),
        clearAtLeastTokens: thousands(least),
      })),
  );
}

function realTotals(analysis: Analysis): ReplayTotals {
  return { ...analysis.totals, peakTokens: peakCallOf(analysis)?.inputTokens ?? 0 };
}

function differenceUsd(before: ReplayTotals, after: ReplayTotals): number | null {
  return before.costUsd === null || after.costUsd === null ? null : before.costUsd - after.costUsd;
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
  if (savedUsd === null || !before.costUsd)
    return `The run has no price, so only tokens can be compared.${peak}`;
  const share = Math.abs(savedUsd) / before.costUsd;
  if (share < LEAST_SHARE_OF_COST) return `It costs the same as the real run.${peak}`;
  if (savedUsd > 0) return `It saves ${usd(savedUsd)} (${formatShare(share)}).${peak}`;
  const isFromRewrites = rewriteUsd !== null && rewriteUsd > -savedUsd * (1 + LEAST_SHARE_OF_COST);
  const cause = isFromRewrites
    ? `: rewriting the cache costs ${usd(rewriteUsd)}, and the rest saves only ${usd(rewriteUsd + savedUsd)}`
    : '';
  return `It loses ${usd(-savedUsd)} (${formatShare(share)})${cause}.${peak}`;
}
