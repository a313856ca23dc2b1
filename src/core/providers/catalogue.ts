import type { ModelPrice } from '@pydantic/genai-prices';
import { DAY_MS } from '../basics/calendar';
import type { ModelOverride } from '../model/settings';
import type { Rates } from './costs';
import { listingOf } from './listings';
import { plainModelName, traitsOf, withoutDate } from './models';
import type { Listing } from './newest-models';

/** Prices that follow the time of day, as DeepSeek's do, change on the hour or the half hour. */
const HALF_HOUR_MS = 1_800_000;
/** Over the input price, for a seller that lists no price for an hour's write. Anthropic's pricing page, as of 2027-01-02. */
const CLAUDE_LONG_WRITE_FACTOR = 2;
/** OpenAI's 12-hour write over its 30-minute one. Known only from a third party, so it counts as assumed. */
const OPENAI_LONG_WRITE_FACTOR = 2;
/** The larger of the two windows that Anthropic offers, as of 2027-01-02. */
const LARGE_CLAUDE_WINDOW_TOKENS = 1_000_000;

/** A model's listing over one period, and its rates for each size at which a price changes, largest first. */
interface PricedPeriod {
  listing: Listing | null;
  tiers: { aboveTokens: number; rates: Rates | null }[];
}

/** Prices and windows: the user's figures first, then our table, then genai-prices. */
export class Catalogue {
  private readonly overrides: Map<string, ModelOverride>;
  private readonly models = new Map<string, { now: PricedPeriod; periods: Map<number, PricedPeriod> }>();

  constructor(overrides: Record<string, ModelOverride> = {}) {
    const given = Object.entries(overrides);
    // A whole id comes last, so that two sellers of one model keep their own prices.
    const keyed = [plainModelName, (id: string) => id].flatMap((keyOf) =>
      given.map(([id, figures]) => [keyOf(id), figures] as const),
    );
    this.overrides = new Map(keyed);
  }

  /** Null for a model without a price. A tier applies to the whole request. */
  rates(model: string, timeMs: number | null, inputTokens: number): Rates | null {
    return (
      this.periodOf(model, timeMs).tiers.find(({ aboveTokens }) => inputTokens > aboveTokens)?.rates ?? null
    );
  }

  private ratesAt(model: string, listing: Listing | null, inputTokens: number): Rates | null {
    const own = this.overrideOf(model);
    const price = (key: string): number | undefined => priceAt(listing?.prices[key], inputTokens);
    const input = own.input ?? price('input_mtok');
    const output = own.output ?? price('output_mtok');
    if (input === undefined || output === undefined) return null;
    // Cache prices follow the input price, so a user's own input price moves them too.
    const listedInput = price('input_mtok');
    const relative = (key: string): number | undefined => {
      const value = price(key);
      return value === undefined || !listedInput ? undefined : value * (input / listedInput);
    };
    const cacheRead = own.cacheRead ?? relative('cache_read_mtok');
    const cacheWrite = own.cacheWrite ?? relative('cache_write_mtok') ?? input;
    const longCacheWrite = own.longCacheWrite ?? relative('cache_write_1h_mtok');
    const assumedFor: Rates['assumedFor'] = [];
    if (listing?.isAssumed && own.input === undefined) assumedFor.push('inputTokens');
    if (cacheRead === undefined && input > 0) assumedFor.push('cacheReadTokens');
    if (longCacheWrite === undefined && input > 0) assumedFor.push('longCacheWriteTokens');
    return {
      input: input / 1e6,
      cacheRead: (cacheRead ?? input) / 1e6,
      cacheWrite: cacheWrite / 1e6,
      longCacheWrite: (longCacheWrite ?? usualLongWrite(model, input, cacheWrite)) / 1e6,
      assumedFor,
      output: output / 1e6,
      webSearch: (price('web_searches_kcount') ?? 0) / 1e3,
    };
  }

  /** A window that is seen to be too small gives way to the provider's next larger one, or to unknown. */
  windowTokens(model: string, statedTokens: number | undefined, peakTokens: number): number | null {
    const tokens =
      this.overrideOf(model).windowTokens ?? statedTokens ?? this.periodOf(model, null).listing?.windowTokens;
    if (!tokens) return null;
    if (peakTokens <= tokens) return tokens;
    const isClaude = traitsOf(model).provider === 'anthropic';
    return isClaude && peakTokens <= LARGE_CLAUDE_WINDOW_TOKENS ? LARGE_CLAUDE_WINDOW_TOKENS : null;
  }

  hasOwnPrice(model: string): boolean {
    return Object.keys(this.overrideOf(model)).some((key) => key !== 'windowTokens');
  }

  /** The user's own figures for a model. */
  overrideOf(model: string): ModelOverride {
    if (this.overrides.size === 0) return {};
    const { name } = traitsOf(model);
    return (
      this.overrides.get(model) ?? this.overrides.get(name) ?? this.overrides.get(withoutDate(name)) ?? {}
    );
  }

  /** Looked up once for each period of the trace, since matching a name is slow. */
  private periodOf(model: string, timeMs: number | null): PricedPeriod {
    let known = this.models.get(model);
    if (!known) this.models.set(model, (known = { now: this.price(model, new Date()), periods: new Map() }));
    if (timeMs === null) return known.now;
    const lengthMs = known.now.listing?.followsTimeOfDay ? HALF_HOUR_MS : DAY_MS;
    const period = Math.floor(timeMs / lengthMs);
    let priced = known.periods.get(period);
    if (!priced) known.periods.set(period, (priced = this.price(model, new Date(period * lengthMs))));
    return priced;
  }

  private price(model: string, date: Date): PricedPeriod {
    const listing = listingOf(model, date);
    const starts = Object.values(listing?.prices ?? {}).flatMap((price) =>
      typeof price === 'object' ? price.tiers.map(({ start }) => start) : [],
    );
    const bounds = [...new Set([-1, ...starts])].sort((a, b) => b - a);
    return {
      listing,
      tiers: bounds.map((aboveTokens) => ({
        aboveTokens,
        rates: this.ratesAt(model, listing, aboveTokens + 1),
      })),
    };
  }
}

function usualLongWrite(model: string, input: number, cacheWrite: number): number {
  const { provider } = traitsOf(model);
  if (provider === null || cacheWrite <= input) return cacheWrite;
  return provider === 'anthropic' ? input * CLAUDE_LONG_WRITE_FACTOR : cacheWrite * OPENAI_LONG_WRITE_FACTOR;
}

function priceAt(price: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof price !== 'object') return price;
  return price.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? price.base;
}
