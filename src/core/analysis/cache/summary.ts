import type { CacheBreak, CacheLoss, CacheSummary } from '../../model/cache';
import { knownPartOf, quantity, type Quantity } from '../../model/quantity';
import { plural } from '../../wording/quantities';
import { largestBy, sum, sumUsd } from '../../basics/sums';
import { cacheRulesOf } from '../../providers/cache-rules';
import type { Analysis, CallFacts, ThreadFacts } from '../facts';
import { groupBy } from '../../basics/group';
import { isOutOfOrder } from './clock';
import { describeShared } from './shared-traits';
import { noCacheCostUsd, perfectCostUsd } from './economy';

export function summarizeCache({ threads, totals, catalogue }: Analysis): CacheSummary {
  const calls = threads.flatMap((thread) => thread.calls);
  const isKnown = calls.some(({ cacheBasis }) => cacheBasis);
  const perfect = calls.map((facts, index) =>
    perfectCostUsd(facts.index > 0 ? calls[index - 1] : undefined, facts),
  );
  const noCache = calls.map((facts) => noCacheCostUsd(facts, catalogue));
  const isPart = totals.cost.state === 'atLeast';
  return {
    basis: !isKnown
      ? null
      : calls.every(({ cacheBasis }) => cacheBasis === 'billed')
        ? 'billed'
        : 'estimated',
    costUsd: isKnown ? totals.costUsd : null,
    noCacheCost: pricedPartOf(noCache, isPart),
    noCacheCostUsd: sumUsd(noCache),
    perfectCost: pricedPartOf(isKnown ? perfect : [], isPart),
    perfectCostUsd: isKnown ? sumUsd(perfect) : null,
    losses: lossesOf(threads),
    limits: limitsOf(calls),
  };
}

/** The estimated sum of the costs that are known. */
function pricedPartOf(costsUsd: (number | null)[], isPart = false): Quantity {
  const priced = costsUsd.filter((usd) => usd !== null);
  const usd = priced.length > 0 ? sum(priced) : null;
  return quantity('usd', usd, 'estimated', isPart || priced.length < costsUsd.length);
}

export function lossesOf(threads: ThreadFacts[]): CacheLoss[] {
  const all = threads.flatMap(({ calls, index: thread }) =>
    calls
      .filter(({ cacheBreak }) => cacheBreak)
      .map(({ cacheBreak, index: call }) => ({ ...(cacheBreak as CacheBreak), at: { thread, call } })),
  );
  const losses = [...groupBy(all, ({ cause }) => cause)].map(([cause, breaks]) => ({
    cause,
    breaks: breaks.length,
    lostTokens: sum(breaks.map(({ lostTokens }) => lostTokens)),
    basis: breaks.find(({ basis }) => basis !== 'billed')?.basis ?? 'billed',
    extraCost: pricedPartOf(breaks.map(({ extraCostUsd }) => extraCostUsd)),
    extraCostUsd: sumUsd(breaks.map(({ extraCostUsd }) => extraCostUsd)),
    savedAloneUsd: sumUsd(breaks.map(({ savedAloneUsd }) => savedAloneUsd)),
    shared:
      cause === 'unknown'
        ? describeShared(
            threads,
            breaks.map(({ at }) => at),
          )
        : undefined,
    largestAt: largestBy(breaks, ({ lostTokens }) => lostTokens).at,
  }));
  const usdOf = ({ extraCost }: CacheLoss): number => knownPartOf(extraCost) ?? 0;
  return losses.sort((a, b) => usdOf(b) - usdOf(a) || b.lostTokens - a.lostTokens);
}

/** What keeps us from judging the cache: a test of a call and the one before it, and a sentence for those that pass it. */
const LIMITS: [(facts: CallFacts, before: CallFacts | undefined) => boolean, (calls: string) => string][] = [
  [
    ({ call }) => !cacheRulesOf(call.model),
    (calls) =>
      `The cache rules of the model are unknown for ${calls}, so nothing is predicted and expiry is not judged.`,
  ],
  [
    ({ call, cacheBasis }) => !cacheBasis && cacheRulesOf(call.model)?.matching === 'unpromised',
    (calls) => `Gemini promises no cache hits, so those of ${calls} without cache counts are unknown.`,
  ],
  [
    ({ call, cacheBasis }) =>
      !cacheBasis && cacheRulesOf(call.model)?.matching !== 'unpromised' && cacheRulesOf(call.model) !== null,
    (calls) =>
      `What ${calls} read from cache is unknown: the trace has no cache counts for each, nor the whole requests from which to predict them.`,
  ],
  [
    ({ cacheBasis }) => cacheBasis === 'estimated',
    (calls) =>
      `No usage is recorded for ${calls}. Reads and writes are predicted from the provider's rules, starting with an empty cache.`,
  ],
  [
    ({ call, cacheBasis }, before) => cacheBasis !== null && before !== undefined && call.timeMs === null,
    (calls) => `No time is recorded for ${calls}, so expiry is neither predicted nor given as a cause there.`,
  ],
  [
    (facts, before) => isOutOfOrder(before, facts),
    (calls) => `Time runs backwards at ${calls}, so expiry is not judged around there.`,
  ],
];

function limitsOf(calls: CallFacts[]): string[] {
  const counts = LIMITS.map(() => 0);
  calls.forEach((facts, index) => {
    const before = facts.index > 0 ? calls[index - 1] : undefined;
    const { cacheBasis, lifetime, call } = facts;
    if (cacheBasis === 'billed' && lifetime && call.timeMs !== null && !isOutOfOrder(before, facts)) return;
    LIMITS.forEach(([test], limit) => (counts[limit] = (counts[limit] ?? 0) + Number(test(facts, before))));
  });
  return LIMITS.flatMap(([, words], limit) => (counts[limit] ? words(plural(counts[limit], 'call')) : []));
}
