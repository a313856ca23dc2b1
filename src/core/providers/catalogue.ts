import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import type { ModelOverride } from '../model/settings';
import type { Rates } from './costs';
import { plainModelName, traitsOf } from './models';
import { NEWEST_MODELS, type Listing } from './newest-models';

const DAY_MS = 86_400_000;
/** Prices that follow the time of day, as DeepSeek's do, change on the hour or the half hour. */
const HALF_HOUR_MS = 1_800_000;
/** genai-prices rounds this for some of Gemini's models, and lacks it for others. */
const GEMINI_WINDOW_TOKENS = 1_048_576;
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
    this.overrides = new Map(Object.entries(overrides).map(([id, figures]) => [plainModelName(id), figures]));
  }

  /** Null for a model without a price. A tier applies to the whole request. */
  rates(model: string, timeMs: number | null, inputTokens: number): Rates | null {
    return (
      this.periodOf(model, timeMs).tiers.find(({ aboveTokens }) => inputTokens > aboveTokens)?.rates ?? null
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
      this.overrideOf(model).windowTokens ?? statedTokens ?? this.periodOf(model, null).listing?.windowTokens;
    if (!tokens) return null;
    if (peakTokens <= tokens) return tokens;
    const isClaude = traitsOf(model).provider === 'anthropic';
    return isClaude && peakTokens <= LARGE_CLAUDE_WINDOW_TOKENS ? LARGE_CLAUDE_WINDOW_TOKENS : null;
  }

  hasOwnPrice(model: string): boolean {
    return Object.keys(this.overrideOf(model)).some((key) => key !== 'windowTokens');
  }

  private overrideOf(model: string): ModelOverride {
    if (this.overrides.size === 0) return {};
    const { name } = traitsOf(model);
    return this.overrides.get(name) ?? this.overrides.get(withoutDate(name)) ?? {};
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
  if (!found) return null;
  const { prices, context_window: listedTokens } = found.model;
  const isRoundedGemini =
    /^gemini-(2\.5|3[.\d]*)-(pro|flash)(-lite)?(-preview|$)/.test(name) && (listedTokens ?? 1e6) === 1e6;
  return {
    prices: found.model_price,
    windowTokens: isRoundedGemini ? GEMINI_WINDOW_TOKENS : (listedTokens ?? null),
    followsTimeOfDay:
      Array.isArray(prices) && prices.some(({ constraint }) => constraint?.type === 'time_of_date'),
  };
}

function priceAt(price: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof price !== 'object') return price;
  return price.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? price.base;
}
