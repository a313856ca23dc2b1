import type { Charge, Usage } from '../model/trace';

/** Dollars per token, and per search. */
export interface Rates {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  longCacheWrite: number;
  output: number;
  webSearch: number;
  /** The counts whose price no list gives for this model at this seller. */
  assumedFor: ('inputTokens' | 'cacheReadTokens' | 'longCacheWriteTokens')[];
}

export function isPriceAssumed(charge: Charge, rates: Rates | null): boolean {
  if (charge.isFactorAssumed) return true;
  if (!rates) return false;
  // Writes that nobody counted are priced as plain input.
  if (charge.isWriteUnknown && rates.cacheWrite > rates.input) return true;
  return rates.assumedFor.some((count) => charge[count] > 0);
}

export function inputCostUsd(charge: Charge, rates: Rates): number {
  const listUsd = unreadListUsd(charge, rates) + charge.cacheReadTokens * rates.cacheRead;
  return listUsd * (charge.priceFactor ?? 1);
}

function unreadListUsd(usage: Usage, rates: Rates): number {
  const { inputTokens, cacheReadTokens, cacheWriteTokens, longCacheWriteTokens } = usage;
  return (
    (inputTokens - cacheReadTokens - cacheWriteTokens) * rates.input +
    (cacheWriteTokens - longCacheWriteTokens) * rates.cacheWrite +
    longCacheWriteTokens * rates.longCacheWrite
  );
}

export function costUsd(charge: Charge, rates: Rates): number {
  const outputUsd = charge.outputTokens * rates.output * (charge.priceFactor ?? 1);
  return inputCostUsd(charge, rates) + outputUsd + (charge.webSearches ?? 0) * rates.webSearch;
}

/** The mean price of the input tokens that were not read from cache. */
export function unreadRate(charge: Charge, rates: Rates): number {
  const unreadTokens = charge.inputTokens - charge.cacheReadTokens;
  if (unreadTokens <= 0) return rates.input;
  const readUsd = charge.cacheReadTokens * rates.cacheRead * (charge.priceFactor ?? 1);
  return (inputCostUsd(charge, rates) - readUsd) / unreadTokens;
}
