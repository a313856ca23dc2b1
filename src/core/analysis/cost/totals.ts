import { groupBy } from '../../basics/group';
import { gapOf, knownPartOf, quantity, type Gap } from '../../model/quantity';
import type { Call, Trace } from '../../model/trace';
import type { Totals } from '../../views/report';
import { derived } from '../derived';
import type { Analysis, BilledCall, CallFacts, ThreadFacts } from '../facts';
import { skippedAmong } from './skipped-lines';
import { CallSums } from './call-sums';
import { gapsOfCalls, gapsOfSummaries, gapsOfTrace, mayLackCalls } from './gaps';
import { unrecordedSummaries } from './unrecorded';
import type { Catalogue } from '../../providers/catalogue';

/** Of a whole run, which also lacks whatever its files lack. */
export function totalsOfRun(trace: Trace, sums: CallSums, catalogue: Catalogue): Totals {
  const recorded = totalsFrom(sums);
  const { inputTokens, outputTokens, costUsd } = recorded;
  // The trace's writer knows nothing of the user's own prices.
  const isListPrice = ![...sums.models].some((model) => catalogue.hasOwnPrice(model));
  const gaps = gapsOfTrace(trace, {
    inputTokens,
    outputTokens,
    costUsd: isListPrice ? (costUsd ?? undefined) : undefined,
  });
  return gaps.length === 0 ? recorded : totalsFrom(sums, gaps);
}

/** Of some calls of a run, such as a thread's or a task's. */
export function totalsAmong(analysis: Analysis, calls: CallFacts[], otherGaps: Gap[] = []): Totals {
  const gaps = [...skippedAmong(analysis, calls), ...summariesAmong(analysis, calls), ...otherGaps];
  return totalsOf(calls, gaps);
}

function summariesAmong(analysis: Analysis, calls: CallFacts[]): Gap[] {
  const summarized = derived(analysis, summarizedCallsOf);
  return gapsOfSummaries(calls.flatMap(({ call }) => summarized.get(call) ?? []));
}

function summarizedCallsOf({ trace }: Analysis): Map<Call, Call[]> {
  return groupBy(unrecordedSummaries(trace), (call) => call);
}

export function totalsOfThread(analysis: Analysis, facts: ThreadFacts): Totals {
  const { thread, calls } = facts;
  const summarized = [...new Set(thread.summarizedAfter)].flatMap((index) => calls[index] ?? []);
  const gaps = [...skippedAmong(analysis, calls), ...summariesAmong(analysis, summarized)];
  return gaps.length > 0 ? facts.totalsLacking(gaps) : facts.totals;
}

export function totalsOf(calls: BilledCall[], traceGaps: Gap[] = []): Totals {
  return totalsFrom(CallSums.of(calls), traceGaps);
}

export function totalsFrom(sums: CallSums, traceGaps: Gap[] = []): Totals {
  const { counts } = sums;
  const { calls, inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = counts;
  const gaps = [...gapsOfCalls(sums), ...traceGaps];
  const basis = counts.estimatedCalls > 0 ? 'estimated' : counts.countedCalls > 0 ? 'counted' : 'billed';
  const stated = gapOf(gaps, 'statedTotals');
  const lacksCalls = mayLackCalls(gaps);
  const lacksOutput = lacksCalls || stated?.outputTokens !== undefined || !!gapOf(gaps, 'shortOutput');
  const lacksInput = lacksCalls || !!gapOf(gaps, 'partialInput');
  // A summary's call is no turn of the conversation, whose calls and tokens are therefore whole. Only the cost lacks it.
  const lacksCost = stated !== undefined || !!gapOf(gaps, 'unrecordedSummaries');
  const isLowerBound = lacksInput || lacksOutput || lacksCost;
  const isUnpriced = !!gapOf(gaps, 'unpriced');
  const isCostSure = !gapOf(gaps, 'assumedPrice') && counts.billedCacheCalls === calls;
  const pricedUsd = calls > 0 && counts.unpricedCalls === calls ? null : counts.pricedUsd;
  const cache = cacheQuantities(sums, lacksCalls);
  return {
    calls,
    inputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    outputTokens,
    costUsd: isUnpriced ? null : pricedUsd,
    cacheHitRate: knownPartOf(cache.hitRate),
    basis,
    isLowerBound,
    cost: quantity('usd', pricedUsd, isCostSure ? basis : 'estimated', isLowerBound || isUnpriced),
    input: quantity('tokens', inputTokens, basis, lacksInput),
    output: quantity('tokens', outputTokens, basis, lacksOutput),
    ...cache,
    gaps,
  };
}

/** A call whose cache use is unknown has 0 in `usage`, which makes the sums a part. */
function cacheQuantities(
  { counts }: CallSums,
  lacksCalls: boolean,
): Pick<Totals, 'cacheRead' | 'cacheWrite' | 'hitRate'> {
  const { inputTokens, cacheReadTokens, cacheWriteTokens } = counts;
  const isKnown = counts.unknownCacheCalls < counts.calls;
  const isPart = counts.unknownCacheCalls > 0;
  const basis = counts.predictedCacheCalls > 0 ? 'estimated' : 'billed';
  const hitRate = isKnown && inputTokens > 0 ? cacheReadTokens / inputTokens : null;
  // Input that is missing or estimated can move the rate either way.
  const isInputSure = !lacksCalls && counts.estimatedCalls === 0;
  return {
    cacheRead: quantity('tokens', isKnown ? cacheReadTokens : null, basis, isPart || lacksCalls),
    cacheWrite: quantity('tokens', isKnown ? cacheWriteTokens : null, basis, isPart || lacksCalls),
    hitRate: quantity('share', hitRate, isInputSure ? basis : 'estimated', isPart && !lacksCalls),
  };
}
