import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import type { ModelOverride } from '../model/settings';
import type { Charge, Usage } from '../model/trace';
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

/** A model's listing on one day, and its rates for each size at which a price changes, largest first. */
interface PricedDay {
  listing: Listing | null;
  tiers: { aboveTokens: number; rates: Rates | null }[];
}

/** Prices and windows: the user's figures first, then our table, then genai-prices. */
export class Catalogue {
  private readonly overrides: Map<string, ModelOverride>;
  private readonly days = new Map<string, Map<number | null, PricedDay>>();

  constructor(overrides: Record<string, ModelOverride> = {}) {
    this.overrides = new Map(Object.entries(overrides).map(([id, figures]) => [plainModelName(id), figures]));
  }

  /** Null for a model without a price. A tier applies to the whole request. */
  rates(model: string, timeMs: number | null, inputTokens: number): Rates | null {
    return (
      this.dayOf(model, timeMs).tiers.find(({ aboveTokens }) => inputTokens > aboveTokens)?.rates ?? null
    );
  }

  private ratesAt(model: string, listed: ModelPrice, inputTokens: number): Rates | null {
    const own = this.overrideOf(model);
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
      this.overrideOf(model).windowTokens ?? statedTokens ?? this.dayOf(model, null).listing?.windowTokens;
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
  private dayOf(model: string, timeMs: number | null): PricedDay {
    const day = timeMs === null ? null : Math.floor(timeMs / DAY_MS);
    let days = this.days.get(model);
    if (!days) this.days.set(model, (days = new Map()));
    let priced = days.get(day);
    if (!priced)
      days.set(day, (priced = this.price(model, day === null ? new Date() : new Date(day * DAY_MS))));
    return priced;
  }

  private price(model: string, date: Date): PricedDay {
    const listing = lookUp(traitsOf(model).name, date);
    const listed = listing?.prices ?? {};
    const starts = Object.values(listed).flatMap((price) =>
      typeof price === 'object' ? price.tiers.map(({ start }) => start) : [],
    );
    const bounds = [...new Set([-1, ...starts])].sort((a, b) => b - a);
    return {
      listing,
      tiers: bounds.map((aboveTokens) => ({
        aboveTokens,
        rates: this.ratesAt(model, listed, aboveTokens + 1),
      })),
    };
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
