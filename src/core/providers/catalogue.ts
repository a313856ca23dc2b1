import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import type { ModelOverride } from '../model/settings';
import type { Charge } from '../model/trace';
import { plainModelName, traitsOf } from './models';
import { NEWEST_MODELS, type Listing } from './newest-models';

/** Dollars per token, and per search. */
export interface Rates {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  longCacheWrite: number;
  output: number;
  webSearch: number;
}

const DAY_MS = 86_400_000;
const LARGE_CLAUDE_WINDOW_TOKENS = 1_000_000;

/** Prices and windows: the user's figures first, then our table, then genai-prices. */
export class Catalogue {
  private readonly overrides: Map<string, ModelOverride>;
  private readonly listings = new Map<string, Listing | null>();

  constructor(overrides: Record<string, ModelOverride> = {}) {
    this.overrides = new Map(Object.entries(overrides).map(([id, figures]) => [plainModelName(id), figures]));
  }

  /** Null for a model without a price. A tier applies to the whole request. */
  rates(model: string, timeMs: number | null, inputTokens: number): Rates | null {
    const own = this.overrideOf(model);
    const listed = this.listing(model, timeMs)?.prices ?? {};
    const price = (key: string): number | undefined => priceAt(listed[key], inputTokens);
    const input = own.input ?? price('input_mtok');
    const output = own.output ?? price('output_mtok');
    if (input === undefined || output === undefined) return null;
    // Cache prices follow the input price, so a user's own input price moves them too.
    const listedInput = price('input_mtok');
    const relative = (key: string): number | undefined => {
      const value = price(key);
      return value === undefined || !listedInput ? undefined : value * (input / listedInput);
    };
    const cacheWrite = own.cacheWrite ?? relative('cache_write_mtok') ?? input;
    // OpenAI's 12-hour lifetime costs twice its 30-minute one.
    const longFactor = traitsOf(model).provider === 'openai' && cacheWrite > input ? 2 : 1;
    return {
      input: input / 1e6,
      cacheRead: (own.cacheRead ?? relative('cache_read_mtok') ?? input) / 1e6,
      cacheWrite: cacheWrite / 1e6,
      longCacheWrite:
        (own.longCacheWrite ?? relative('cache_write_1h_mtok') ?? cacheWrite * longFactor) / 1e6,
      output: output / 1e6,
      webSearch: (price('web_searches_kcount') ?? 0) / 1e3,
    };
  }

  /** A window that is seen to be too small gives way to the provider's next larger one, or to unknown. */
  windowTokens(model: string, statedTokens: number | undefined, peakTokens: number): number | null {
    const tokens =
      this.overrideOf(model).windowTokens ?? statedTokens ?? this.listing(model, null)?.windowTokens;
    if (!tokens) return null;
    if (peakTokens <= tokens) return tokens;
    const isClaude = traitsOf(model).provider === 'anthropic';
    return isClaude && peakTokens <= LARGE_CLAUDE_WINDOW_TOKENS ? LARGE_CLAUDE_WINDOW_TOKENS : null;
  }

  private overrideOf(model: string): ModelOverride {
    if (this.overrides.size === 0) return {};
    const { name } = traitsOf(model);
    return this.overrides.get(name) ?? this.overrides.get(withoutDate(name)) ?? {};
  }

  /** Looked up once a day of the trace, since matching a name is slow and prices change by the day. */
  private listing(model: string, timeMs: number | null): Listing | null {
    const day = timeMs === null ? null : Math.floor(timeMs / DAY_MS);
    const key = `${day} ${model}`;
    let listing = this.listings.get(key);
    if (listing === undefined) {
      listing = lookUp(traitsOf(model).name, day === null ? new Date() : new Date(day * DAY_MS));
      this.listings.set(key, listing);
    }
    return listing;
  }
}

function withoutDate(name: string): string {
  return name.replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest)$/, '');
}

function lookUp(name: string, timestamp: Date): Listing | null {
  const newest = NEWEST_MODELS.get(withoutDate(name));
  if (newest) return newest;
  const found = calcPrice({}, name, { timestamp });
  return found && { prices: found.model_price, windowTokens: found.model.context_window ?? null };
}

function priceAt(price: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof price !== 'object') return price;
  return price.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? price.base;
}

export function inputCostUsd(charge: Charge, rates: Rates): number {
  const plainTokens = charge.inputTokens - charge.cacheReadTokens - charge.cacheWriteTokens;
  const listUsd =
    plainTokens * rates.input +
    charge.cacheReadTokens * rates.cacheRead +
    (charge.cacheWriteTokens - charge.longCacheWriteTokens) * rates.cacheWrite +
    charge.longCacheWriteTokens * rates.longCacheWrite;
  return listUsd * (charge.priceFactor ?? 1);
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
