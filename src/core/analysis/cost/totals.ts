import { gapOf, knownPartOf, quantity, type Gap } from '../../model/quantity';
import type { Basis } from '../../model/tokens';
import type { Trace } from '../../model/trace';
import type { Totals } from '../../views/report';
import type { BilledCall } from '../facts';
import { gapsOfCalls, gapsOfTrace, mayLackCalls } from './gaps';
import type { Catalogue } from '../../providers/catalogue';

const BASES_WEAKEST_FIRST: Basis[] = ['estimated', 'counted', 'billed'];

type TokenSums = Pick<Totals, 'inputTokens' | 'cacheReadTokens' | 'cacheWriteTokens' | 'outputTokens'>;

/** Of a whole run, which also lacks whatever its files lack. */
export function totalsOfRun(trace: Trace, calls: BilledCall[], catalogue: Catalogue): Totals {
  const recorded = totalsOf(calls);
  const { inputTokens, outputTokens, costUsd } = recorded;
  // The trace's writer knows nothing of the user's own prices.
  const isListPrice = !calls.some(({ call }) => catalogue.hasOwnPrice(call.model));
  const gaps = gapsOfTrace(trace, {
    inputTokens,
    outputTokens,
    costUsd: isListPrice ? (costUsd ?? undefined) : undefined,
  });
  return gaps.length === 0 ? recorded : totalsOf(calls, gaps);
}

export function totalsOf(calls: BilledCall[], traceGaps: Gap[] = []): Totals {
  const sums = sumTokens(calls);
  const gaps = [...gapsOfCalls(calls, sums.outputTokens), ...traceGaps];
  const basis = BASES_WEAKEST_FIRST.find((own) => calls.some((call) => call.basis === own)) ?? 'billed';
  const stated = gapOf(gaps, 'statedTotals');
  const lacksCalls = mayLackCalls(gaps);
  const lacksOutput = lacksCalls || stated?.outputTokens !== undefined || !!gapOf(gaps, 'shortOutput');
  const isLowerBound = lacksOutput || stated !== undefined;
  const isUnpriced = !!gapOf(gaps, 'unpriced');
  const isCostSure = !gapOf(gaps, 'assumedPrice') && calls.every(({ cacheBasis }) => cacheBasis === 'billed');
  const pricedUsd = sumPrices(calls);
  const cache = cacheQuantities(calls, sums, lacksCalls);
  return {
    calls: calls.length,
    ...sums,
    costUsd: isUnpriced ? null : pricedUsd,
    cacheHitRate: knownPartOf(cache.hitRate),
    basis,
    isLowerBound,
    cost: quantity('usd', pricedUsd, isCostSure ? basis : 'estimated', isLowerBound || isUnpriced),
    input: quantity('tokens', sums.inputTokens, basis, lacksCalls),
    output: quantity('tokens', sums.outputTokens, basis, lacksOutput),
    ...cache,
    gaps,
  };
}

function sumTokens(calls: BilledCall[]): TokenSums {
  const sums = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };
  for (const { call, usage } of calls) {
    for (const charge of call.charges ?? [usage]) {
      sums.inputTokens += charge.inputTokens;
      sums.cacheReadTokens += charge.cacheReadTokens;
      sums.cacheWriteTokens += charge.cacheWriteTokens;
      sums.outputTokens += charge.outputTokens;
    }
  }
  return sums;
}

/** Of the calls that have a price. Null where there are calls, and none has. */
function sumPrices(calls: BilledCall[]): number | null {
  let totalUsd = calls.length === 0 ? 0 : null;
  for (const { costUsd } of calls) if (costUsd !== null) totalUsd = (totalUsd ?? 0) + costUsd;
  return totalUsd;
}

/** A call whose cache use is unknown has 0 in `usage`, which makes the sums a part. */
function cacheQuantities(
  calls: BilledCall[],
  { inputTokens, cacheReadTokens, cacheWriteTokens }: TokenSums,
  lacksCalls: boolean,
): Pick<Totals, 'cacheRead' | 'cacheWrite' | 'hitRate'> {
  const hasCacheCounts = ({ cacheBasis, usage }: BilledCall): boolean => Boolean(cacheBasis ?? usage.isShare);
  const isKnown = calls.some(hasCacheCounts);
  const isPart = !calls.every(hasCacheCounts);
  const basis = calls.some(({ cacheBasis }) => cacheBasis === 'estimated') ? 'estimated' : 'billed';
  const hitRate = isKnown && inputTokens > 0 ? cacheReadTokens / inputTokens : null;
  // Input that is missing or estimated can move the rate either way.
  const isInputSure = !lacksCalls && calls.every((call) => call.basis !== 'estimated');
  return {
    cacheRead: quantity('tokens', isKnown ? cacheReadTokens : null, basis, isPart || lacksCalls),
    cacheWrite: quantity('tokens', isKnown ? cacheWriteTokens : null, basis, isPart || lacksCalls),
    hitRate: quantity('share', hitRate, isInputSure ? basis : 'estimated', isPart && !lacksCalls),
  };
}
