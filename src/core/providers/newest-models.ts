import type { ModelPrice } from '@pydantic/genai-prices';

// Models that @pydantic/genai-prices 0.1.13 lacks or lists wrongly, from the providers' price
// pages as of 2027-01-02. Remove a row once that package has it. Dollars per million tokens.

export interface Listing {
  prices: ModelPrice;
  windowTokens: number | null;
  followsTimeOfDay?: boolean;
  /** The seller's own price is not listed, and another stands in. */
  isAssumed?: boolean;
}

function claude(input: number, cacheRead: number, output: number): Listing {
  const writes = { cache_write_mtok: input * 1.25, cache_write_1h_mtok: input * 2 };
  const prices = { input_mtok: input, cache_read_mtok: cacheRead, output_mtok: output, ...writes };
  return { prices: { ...prices, web_searches_kcount: 10 }, windowTokens: 1_000_000 };
}

/** OpenAI has not published these models' windows. */
function gpt(input: number, cacheRead: number, output: number): Listing {
  const tiered = (base: number, factor: number): ModelPrice[string] => ({
    base,
    tiers: [{ start: 272_000, price: base * factor }],
  });
  const prices = {
    input_mtok: tiered(input, 2),
    cache_read_mtok: tiered(cacheRead, 2),
    cache_write_mtok: tiered(input * 1.25, 2),
    output_mtok: tiered(output, 1.5),
  };
  return { prices, windowTokens: null };
}

function gemini(input: number, cacheRead: number, output: number): Listing {
  const prices = { input_mtok: input, cache_read_mtok: cacheRead, output_mtok: output };
  return { prices, windowTokens: 1_048_576 };
}

export const NEWEST_MODELS = new Map<string, Listing>([
  ['claude-fable-5-2', claude(8, 0.2, 40)],
  ['claude-mythos-5', claude(10, 1, 50)],
  ['claude-opus-5-6', claude(4, 0.2, 20)],
  ['claude-sonnet-5-6', claude(2, 0.1, 10)],
  ['gpt-6.3-astra', gpt(8, 0.4, 40)],
  ['gpt-6.2-astra', gpt(8, 0.4, 40)],
  ['gpt-6.2-sol', gpt(2, 0.1, 10)],
  ['gpt-6.1-terra', gpt(1, 0.05, 5)],
  ['gemini-4-carbon', gemini(4, 0.2, 20)],
  ['gemini-4-neon', gemini(3, 0.15, 15)],
  ['gemini-4-hydrogen', gemini(1.5, 0.075, 7.5)],
]);
