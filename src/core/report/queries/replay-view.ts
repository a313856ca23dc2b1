import type { Analysis } from '../../analysis/facts';
import { peakCallOf } from '../../analysis/peak';
import { outcomeOf, type Outcome } from '../../analysis/replay/outcome';
import { planReplay } from '../../analysis/replay/plan';
import { mainThreadOf } from '../../analysis/replay/replay';
import { aboutTokens, formatShare, formatTokens, formatUsd } from '../../wording/quantities';
import {
  isEmptyPolicy,
  type Policy,
  type RangeUsd,
  type ReplayTotals,
  type ReplayView,
} from '../../views/replay';
import type { Profile } from '../profile';
import { knownPartOf } from '../../model/quantity';
import { agentOf } from '../../agents';
import { adviceOn } from '../../agents/advice';
import { READ_AGAIN_TOKENS } from '../../analysis/replay/reading-again';
import type { Plan } from '../../analysis/replay/sizing';
import { formatRange } from '../../wording/best-changes';
import { requestFieldsOf } from '../request-fields';

/** A guess. A smaller difference is within the error of a replay. */
export const LEAST_SHARE_OF_COST = 0.005;

/** A guess, with no measurement behind it: another model may need this many times the work. */
const MOST_WORK_OF_ANOTHER_MODEL = 1.5;

/** The totals are the whole run's, and the series are those of `thread`. */
export async function buildReplayView(
  profile: Profile,
  policy: Policy,
  thread = mainThreadOf(profile.analysis).index,
): Promise<ReplayView> {
  const { analysis } = profile;
  const shown = analysis.threads[thread] ?? mainThreadOf(analysis);
  const plan = await planReplay(analysis, policy, profile.textsOf);
  const outcome = outcomeOf(analysis, plan, shown);
  const before = realTotals(analysis);
  const { calls } = shown;
  const savedUsd = differenceUsd(before, outcome.totals);
  const savedRangeUsd = savedUsd === null ? null : savedRangeOf(analysis, plan, savedUsd);
  const agent = agentOf(analysis.trace);
  return {
    before,
    after: outcome.totals,
    savedUsd,
    savedRangeUsd,
    rewriteUsd: outcome.rewriteUsd,
    verdict: verdictOf(before, outcome, savedUsd) + rangeWords(policy, savedRangeUsd),
    advice: isEmptyPolicy(policy) ? null : adviceOn(policy, agent),
    request: agent
      ? null
      : requestFieldsOf(policy, policy.model ?? mainThreadOf(analysis).calls.at(-1)?.call.model ?? ''),
    real: {
      inputTokens: calls.map(({ inputTokens }) => inputTokens),
      spentUsd: runningTotals(calls.map(({ costUsd }) => costUsd)),
    },
    replayed: { inputTokens: outcome.inputTokens, spentUsd: runningTotals(outcome.costsUsd) },
    edits: outcome.edits,
  };
}

export function savedUsdUnder(analysis: Analysis, plan: Plan): number | null {
  return differenceUsd(realTotals(analysis), outcomeOf(analysis, plan).totals);
}

/** Null for a policy that leaves the model and its history as they were. */
export function savedRangeOf(analysis: Analysis, plan: Plan, savedUsd: number): RangeUsd | null {
  const { compact, clear, model } = plan.policy;
  if (!compact && !clear && model === undefined) return null;
  const savedWith = (readAgainTokens: number): number =>
    savedUsdUnder(analysis, { ...plan, readAgainTokens }) ?? savedUsd;
  const ends = [compact && READ_AGAIN_TOKENS.least, (compact ?? clear) && READ_AGAIN_TOKENS.most];
  const savings = [savedUsd, ...ends.flatMap((tokens) => (tokens ? savedWith(tokens) : []))];
  const leastUsd = Math.min(...savings);
  const replayedUsd = (knownPartOf(analysis.totals.cost) ?? 0) - leastUsd;
  const moreWorkUsd = model === undefined ? 0 : replayedUsd * (MOST_WORK_OF_ANOTHER_MODEL - 1);
  return [leastUsd - moreWorkUsd, Math.max(...savings)];
}

function rangeWords({ model }: Policy, range: RangeUsd | null): string {
  if (!range || formatUsd(range[0]) === formatUsd(range[1])) return '';
  const cause = model === undefined ? 'how much the agent reads again' : 'how much more work the model needs';
  const outcome =
    range[1] > 0 ? `saves ${formatRange(range)}` : `loses ${formatRange([-range[1], -range[0]])}`;
  return ` It is a trade-off: depending on ${cause}, it ${outcome}.`;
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
