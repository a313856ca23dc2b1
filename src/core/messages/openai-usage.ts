import { asAmount, asCount, asObject, asObjects, asString, type JsonObject } from '../basics/json';
import { traitsOf } from '../providers/models';
import type { ResponseBill } from './shape';
import { usageOf, type ReadUsage } from './usage';

/** Either API's usage, and the names that other providers and gateways add to it. */
export function readOpenAiUsage(value: unknown, model = ''): ReadUsage {
  const counts = asObject(value);
  const input = counts.prompt_tokens ?? counts.input_tokens;
  const output = counts.completion_tokens ?? counts.output_tokens;
  const details = asObject(counts.prompt_tokens_details ?? counts.input_tokens_details);
  const lifetimes = asObject(
    details.cache_write_tokens_details ?? details.cache_creation_token_details ?? counts.cache_creation,
  );
  const { reasoning_tokens: reasoning } = asObject(
    counts.completion_tokens_details ?? counts.output_tokens_details,
  );
  // In this shape, Gemini's thoughts are in the total alone.
  const thoughts =
    traitsOf(model).provider === 'google'
      ? asCount(counts.total_tokens) - asCount(input) - asCount(output)
      : 0;
  const named = {
    input,
    output,
    total: counts.total_tokens,
    cacheRead:
      details.cached_tokens ||
      (counts.cache_read_input_tokens ?? counts.prompt_cache_hit_tokens ?? counts.cached_tokens ?? 0),
    cacheWrite:
      details.cache_write_tokens ?? details.cache_creation_tokens ?? counts.cache_creation_input_tokens,
    longCacheWrite: lifetimes.ttl_12h_tokens ?? lifetimes.ephemeral_1h_input_tokens,
    reasoning: reasoning ?? counts.reasoning_tokens ?? thoughts,
  };
  return usageOf(named, { mayBeWritesAlone: true });
}

/** A response names the service tier that it was really served in. OpenRouter's states its cost. */
export function readOpenAiBill(response: JsonObject): ResponseBill {
  const { usage, thinkingTokens } = readOpenAiUsage(response.usage, asString(response.model));
  const { cost, server_tool_use: tools } = asObject(response.usage);
  const webSearches =
    asObjects(response.output).filter(isSearch).length || asCount(asObject(tools).web_search_requests);
  return {
    usage,
    thinkingTokens,
    charges: usage && webSearches > 0 ? [{ ...usage, webSearches }] : undefined,
    serviceTier: asString(response.service_tier) || undefined,
    statedUsd: asAmount(cost),
  };
}

/** Opening a page, and searching within one, are free. */
function isSearch({ type, action }: JsonObject): boolean {
  return type === 'web_search_call' && (asObject(action).type ?? 'search') === 'search';
}
