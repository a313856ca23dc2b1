import type { CacheExpiry } from '../../views/cache';
import { cacheRulesOf } from '../../providers/cache-rules';
import type { Catalogue } from '../../providers/catalogue';
import { unreadRate } from '../../providers/costs';
import { priceCharges } from '../cost/bill';
import { priceFactorOf } from '../cost/carry-cost';
import type { CallFacts } from '../facts';
import { storedTokens } from './stored';

const NO_CACHE = { cacheReadTokens: 0, cacheWriteTokens: 0, longCacheWriteTokens: 0 };

/** What it cost that a call paid for tokens which it could have read from cache. Null without a price. */
export function missCostUsd(facts: CallFacts, tokens: number): number | null {
  const { usage, rates } = facts;
  const unreadTokens = Math.max(0, Math.min(tokens, usage.inputTokens - usage.cacheReadTokens));
  return rates && unreadTokens * (unreadRate(usage, rates) - rates.cacheRead) * priceFactorOf(facts);
}

export function noCacheCostUsd({ call, usage, rates }: CallFacts, catalogue: Catalogue): number | null {
  if (!call.charges) return rates && usage.inputTokens * rates.input + usage.outputTokens * rates.output;
  return priceCharges(
    call,
    call.charges.map((charge) => ({ ...charge, ...NO_CACHE })),
    catalogue,
  );
}

/** A lower bound: the call reads as much as the call before it sent, whatever changed in between. */
export function perfectCostUsd(before: CallFacts | undefined, facts: CallFacts): number | null {
  const { costUsd, usage, cacheBreak } = facts;
  const shortTokens = Math.max(
    (before?.inputTokens ?? 0) - usage.cacheReadTokens,
    cacheBreak?.lostTokens ?? 0,
  );
  const missUsd = missCostUsd(facts, shortTokens);
  return costUsd === null || missUsd === null ? null : costUsd - missUsd;
}

/** Null where nothing is stored, or the time or the lifetime is unknown. */
export function expiryAfter(facts: CallFacts, timeMs: number | null): CacheExpiry | null {
  const { call, usage, rates, lifetime } = facts;
  const tokens = storedTokens(facts);
  if (timeMs === null || !lifetime || tokens === 0) return null;
  // The reply joins the window. What the next prompt or result adds is not known yet.
  const nextTokens = usage.inputTokens + usage.outputTokens;
  const costReading = (readTokens: number): number | null => {
    if (!rates) return null;
    const writeRate = lifetime.isLong ? rates.longCacheWrite : rates.cacheWrite;
    return (readTokens * rates.cacheRead + (nextTokens - readTokens) * writeRate) * priceFactorOf(facts);
  };
  return {
    atMs: timeMs + lifetime.ms,
    isApproximate: cacheRulesOf(call.model)?.matching === 'anyPrefix',
    warmUsd: costReading(tokens),
    coldUsd: costReading(0),
  };
}
