import type { BreakCause, StatedMiss } from '../model/cache';
import type { Call, Charge, Usage } from '../model/trace';
import { fastModeFactor } from '../providers/service-tiers';
import { asBilledCount, hasDamagedTotal, soundUsage } from './billed-counts';
import { asCount, asObject, asObjects, asString, isObject, type JsonObject } from '../basics/json';

// Anthropic's pricing page, as of 2027-01-02.
const BATCH_FACTOR = 0.5;
const US_ONLY_FACTOR = 1.1;

/** A refusal before any output is free, but for these. Anthropic's "Refusals and fallback pricing", as of 2027-01-04. */
const BILLED_REFUSALS = new Set<unknown>(['bio', 'frontier_llm', 'reasoning_extraction']);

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

/**
 * With `iterations`, the last attempt to answer describes the window, and the other entries are paid for too.
 * `fallbacks` are the response's `fallback` blocks, where its content is spread over several records.
 */
export function readAnthropicBill(
  response: JsonObject,
  model: string,
  fallbacks?: JsonObject[],
): Pick<Call, 'usage' | 'charges'> {
  const whole = asObject(response.usage);
  const iterations = asObjects(whole.iterations);
  const answer = iterations.findLast(isAttempt) ?? whole;
  const usage = soundUsage(usageOf(answer, whole));
  if (!usage) return NO_BILL;
  const webSearches = asCount(asObject(whole.server_tool_use).web_search_requests);
  const isFree =
    response.stop_reason === 'refusal' &&
    isObject(response.stop_details) &&
    isFreeRefusal(answer, response.stop_details);
  const priceFactor = priceFactorOf(whole, model);
  const others = iterations.filter((entry) => entry !== answer);
  const answerModel = otherModel(answer, model);
  if (others.length === 0 && webSearches === 0 && priceFactor === 1 && !isFree && !answerModel)
    return { usage, charges: undefined };
  const paid = withoutFreeAttempts(others, fallbacks ?? asObjects(response.content));
  const charges: Charge[] = [
    ...paid.map((entry) => ({ ...usageOf(entry, whole), model: otherModel(entry, model), priceFactor })),
    { ...usage, model: answerModel, webSearches, priceFactor: isFree ? 0 : priceFactor },
  ];
  return charges.some(hasDamagedTotal) ? NO_BILL : { usage, charges };
}

function isAttempt({ type }: JsonObject): boolean {
  return type === 'message' || type === 'fallback_message';
}

function otherModel(entry: JsonObject, model: string): string | undefined {
  return entry.model === model ? undefined : asString(entry.model) || undefined;
}

function priceFactorOf(whole: JsonObject, model: string): number {
  return (
    (whole.service_tier === 'batch' ? BATCH_FACTOR : 1) *
    (whole.inference_geo === 'us' ? US_ONLY_FACTOR : 1) *
    (whole.speed === 'fast' ? fastModeFactor(model) : 1)
  );
}

function isFreeRefusal(attempt: JsonObject, refusal: JsonObject): boolean {
  return asCount(attempt.output_tokens) === 0 && !BILLED_REFUSALS.has(refusal.category);
}

/** A declined attempt reports its tokens whether or not it is billed. The block that names its model says why it was declined. */
function withoutFreeAttempts(entries: JsonObject[], content: JsonObject[]): JsonObject[] {
  const blocks = content.filter(({ type }) => type === 'fallback');
  return entries.filter((entry) => {
    // The first block may name the model by the alias that the request used.
    const block = blocks.find(({ from }) => asObject(from).model === entry.model) ?? blocks[0];
    return !(block && isAttempt(entry) && isFreeRefusal(entry, asObject(block.trigger)));
  });
}

export function readStatedMiss(response: JsonObject): StatedMiss | undefined {
  const words = asString(asObject(asObject(response.diagnostics).cache_miss_reason).type);
  const isForgotten = words === 'previous_message_not_found';
  return words ? { cause: STATED_CAUSES.get(words) ?? null, words, isForgotten } : undefined;
}
