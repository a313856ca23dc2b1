import { asCount, asObject, decoded, isObject } from '../../basics/json';
import { readAnthropicBill } from '../anthropic-usage';
import type { ResponseBill } from '../shape';
import { usageOf } from '../usage';

/**
 * The usage of Vercel's AI SDK. From version 6, its input holds the cache, and a provider's usage nests its counts.
 * Before, Claude's and Bedrock's input left the cache out, and the writes were only in the provider's metadata.
 */
export function readAiSdkUsage(value: unknown, providerMetadata: unknown): ResponseBill {
  const counts = asObject(value);
  const { anthropic, bedrock } = asObject(decoded(providerMetadata));
  const claude = asObject(anthropic);
  const raw = asObject(claude.usage ?? counts.raw);
  if (
    'cache_read_input_tokens' in raw &&
    asCount(raw.output_tokens) >= asCount(counts.outputTokens) &&
    !counts.raw
  )
    return { ...readAnthropicBill({ usage: raw }, ''), thinkingTokens: 0 };
  const input = { ...asObject(counts.inputTokenDetails), ...asObject(counts.inputTokens) };
  const output = { ...asObject(counts.outputTokenDetails), ...asObject(counts.outputTokens) };
  const olderWrite =
    claude.cacheCreationInputTokens ?? asObject(asObject(bedrock).usage).cacheWriteInputTokens;
  const named = {
    input: isObject(counts.inputTokens) ? input.total : (counts.inputTokens ?? counts.promptTokens),
    output: isObject(counts.outputTokens) ? output.total : (counts.outputTokens ?? counts.completionTokens),
    cacheRead:
      input.cacheRead ?? input.cacheReadTokens ?? counts.cachedInputTokens ?? claude.cacheReadInputTokens,
    cacheWrite: input.cacheWrite ?? input.cacheWriteTokens ?? olderWrite,
    longCacheWrite: asObject(raw.cache_creation).ephemeral_1h_input_tokens,
    reasoning: output.reasoning ?? output.reasoningTokens ?? counts.reasoningTokens,
  };
  return usageOf(named, { cache: olderWrite !== undefined && Object.keys(input).length === 0 });
}
