import type { BreakCause, StatedMiss } from '../model/cache';
import type { Call, Charge, Usage } from '../model/trace';
import { fastModeFactor } from '../providers/service-tiers';
import { asBilledCount, hasDamagedTotal, soundUsage } from './billed-counts';
import { asCount, asObject, asObjects, asString, type JsonObject } from '../basics/json';

// Anthropic's pricing page, as of 2027-01-02.
const BATCH_FACTOR = 0.5;
const US_ONLY_FACTOR = 1.1;

const NO_BILL = { usage: null, charges: undefined };

const STATED_CAUSES = new Map<string, BreakCause>([
  ['model_changed', 'model-changed'],
  ['system_changed', 'system-changed'],
  ['tools_changed', 'tools-changed'],
  ['messages_changed', 'history-edited'],
]);

/** Anthropic's three input counts do not overlap. */
function usageOf(counts: JsonObject, whole: JsonObject): Usage {
  const cacheReadTokens = asBilledCount(counts.cache_read_input_tokens);
  const cacheWriteTokens = asBilledCount(counts.cache_creation_input_tokens);
  const lifetimes = asObject(counts.cache_creation ?? whole.cache_creation);
  return {
    inputTokens: asBilledCount(counts.input_tokens) + cacheReadTokens + cacheWriteTokens,
    cacheReadTokens,
    cacheWriteTokens,
    longCacheWriteTokens: Math.min(asCount(lifetimes.ephemeral_1h_input_tokens), cacheWriteTokens),
    outputTokens: asBilledCount(counts.output_tokens),
  };
}

/** With `iterations`, the last `message` entry describes the window, and every entry is paid for. */
export function readAnthropicUsage(value: unknown, model: string): Pick<Call, 'usage' | 'charges'> {
  const whole = asObject(value);
  const iterations = asObjects(whole.iterations);
  const usage = soundUsage(usageOf(iterations.findLast(({ type }) => type === 'message') ?? whole, whole));
  if (!usage) return NO_BILL;
  const webSearches = asCount(asObject(whole.server_tool_use).web_search_requests);
  const priceFactor =
    (whole.service_tier === 'batch' ? BATCH_FACTOR : 1) *
    (whole.inference_geo === 'us' ? US_ONLY_FACTOR : 1) *
    (whole.speed === 'fast' ? fastModeFactor(model) : 1);
  const isOneRun = iterations.length === 0 || (iterations.length === 1 && iterations[0]?.type === 'message');
  if (isOneRun && webSearches === 0 && priceFactor === 1) return { usage, charges: undefined };
  const charges = (isOneRun ? [whole] : iterations).map((entry, index): Charge => ({
    ...usageOf(entry, whole),
    model: asString(entry.model) || undefined,
    webSearches: index === 0 ? webSearches : 0,
    priceFactor,
  }));
  return charges.some(hasDamagedTotal) ? NO_BILL : { usage, charges };
}

export function readStatedMiss(response: JsonObject): StatedMiss | undefined {
  const words = asString(asObject(asObject(response.diagnostics).cache_miss_reason).type);
  const isForgotten = words === 'previous_message_not_found';
  return words ? { cause: STATED_CAUSES.get(words) ?? null, words, isForgotten } : undefined;
}
