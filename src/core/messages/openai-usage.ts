import type { Call, Usage } from '../model/trace';
import { tierCharges } from '../providers/service-tiers';
import { asBilledCount, soundUsage } from './billed-counts';
import { asCount, asObject, asString, type JsonObject } from '../basics/json';

/** Either API's usage. Reads and writes are part of the input, and reasoning is part of the output. */
export function readOpenAiUsage(value: unknown): { usage: Usage | null; thinkingTokens: number } {
  const counts = asObject(value);
  const input = asObject(counts.prompt_tokens_details ?? counts.input_tokens_details);
  const output = asObject(counts.completion_tokens_details ?? counts.output_tokens_details);
  // Gateways report Anthropic's cache counts under Anthropic's names.
  const cacheReadTokens =
    asCount(input.cached_tokens) ||
    asBilledCount(counts.cache_read_input_tokens ?? counts.prompt_cache_hit_tokens ?? input.cached_tokens);
  const cacheWriteTokens = asBilledCount(
    input.cache_write_tokens ?? input.cache_creation_tokens ?? counts.cache_creation_input_tokens,
  );
  const lifetimes = asObject(input.cache_write_tokens_details ?? input.cache_creation_token_details);
  const statedTokens = asBilledCount(counts.prompt_tokens ?? counts.input_tokens);
  // Some gateways leave the writes out of the total, which then cannot hold its parts.
  const isShort = statedTokens < cacheReadTokens + cacheWriteTokens;
  const inputTokens = isShort
    ? statedTokens + cacheWriteTokens + (statedTokens < cacheReadTokens ? cacheReadTokens : 0)
    : statedTokens;
  const usage = {
    inputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    longCacheWriteTokens: Math.min(
      asCount(lifetimes.ttl_12h_tokens ?? lifetimes.ephemeral_1h_input_tokens),
      cacheWriteTokens,
    ),
    outputTokens: asBilledCount(counts.completion_tokens ?? counts.output_tokens),
  };
  return { usage: soundUsage(usage), thinkingTokens: asCount(output.reasoning_tokens) };
}

/** A response names the service tier that it was really served in. */
export function readOpenAiBill(
  response: JsonObject,
): Pick<Call, 'usage' | 'charges'> & { thinkingTokens: number } {
  const bill = readOpenAiUsage(response.usage);
  return {
    ...bill,
    charges: tierCharges(bill.usage, asString(response.model), asString(response.service_tier)),
  };
}
