import type { BreakCause, StatedMiss } from '../model/cache';
import type { Call, Charge, Usage } from '../model/trace';
import { fastModeFactor, type PriceFactor } from '../providers/service-tiers';
import { usageOf } from './usage';
import { asCount, asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../basics/json';

// Anthropic's pricing page, as of 2027-01-02.
const BATCH_FACTOR = 0.5;
const US_ONLY_FACTOR = 1.1;

/** A refusal before any output is free, but for these. Anthropic's "Refusals and fallback pricing", as of 2027-01-04. */
const BILLED_REFUSALS = new Set<unknown>(['bio', 'frontier_llm', 'reasoning_extraction']);

const CACHE_BESIDE = { cache: true };
const NO_BILL = { usage: null, charges: undefined };

const STATED_CAUSES = new Map<string, BreakCause>([
  ['model_changed', 'model-changed'],
  ['system_changed', 'system-changed'],
  ['tools_changed', 'tools-changed'],
  ['messages_changed', 'history-edited'],
]);

/** Anthropic's three input counts do not overlap. */
function usageIn(counts: JsonObject, whole: JsonObject): Usage | null {
  const cacheWrite = counts.cache_creation_input_tokens;
  const lifetimes = counts.cache_creation ?? whole.cache_creation;
  const longWrite = asCount(asObject(lifetimes).ephemeral_1h_input_tokens);
  const named = {
    input: counts.input_tokens,
    output: counts.output_tokens,
    cacheRead: counts.cache_read_input_tokens ?? 0,
    cacheWrite,
    // The whole response's count may stand for several iterations.
    longCacheWrite: lifetimes ? Math.min(longWrite, asCount(cacheWrite)) : undefined,
  };
  return usageOf(named, CACHE_BESIDE).usage;
}

/**
 * With `iterations`, the last attempt to answer describes the window, and the other entries are paid for too.
 * `fallbacks` are the response's `fallback` blocks, where its content is spread over several records.
 */
export function readAnthropicBill(
  response: JsonObject,
  model: string,
  fallbacks?: readonly JsonObject[],
): Pick<Call, 'usage' | 'charges'> {
  const whole = asObject(response.usage);
  const iterations = asObjects(whole.iterations);
  const answer = iterations.findLast(isAttempt) ?? whole;
  const usage = usageIn(answer, whole);
  if (!usage) return NO_BILL;
  const webSearches = asCount(asObject(whole.server_tool_use).web_search_requests);
  const isFree =
    response.stop_reason === 'refusal' &&
    isObject(response.stop_details) &&
    isFreeRefusal(answer, response.stop_details);
  const others = iterations.filter((entry) => entry !== answer);
  const answerModel = otherModel(answer, model);
  const factor = priceFactorOf(whole, answerModel ?? model);
  if (others.length === 0 && webSearches === 0 && !factor && !isFree && !answerModel)
    return { usage, charges: undefined };
  const charges: Charge[] = [];
  for (const entry of withoutFreeAttempts(others, fallbacks ?? asObjects(response.content))) {
    const counts = usageIn(entry, whole);
    if (counts) charges.push({ ...counts, ...factor, model: otherModel(entry, model) });
    else if (asNumber(entry.input_tokens) !== 0) return NO_BILL;
  }
  charges.push({ ...usage, ...(isFree ? { priceFactor: 0 } : factor), model: answerModel, webSearches });
  return { usage, charges };
}

function isAttempt({ type }: JsonObject): boolean {
  return type === 'message' || type === 'fallback_message';
}

function otherModel(entry: JsonObject, model: string): string | undefined {
  return entry.model === model ? undefined : asString(entry.model) || undefined;
}

/** Undefined where the call has the plain price. The priority tier's price is set by contract. */
function priceFactorOf(
  { service_tier: tier, inference_geo: region, speed }: JsonObject,
  model: string,
): PriceFactor | undefined {
  const fast = speed === 'fast' ? fastModeFactor(model) : undefined;
  const priceFactor =
    (tier === 'batch' ? BATCH_FACTOR : 1) * (region === 'us' ? US_ONLY_FACTOR : 1) * (fast?.priceFactor ?? 1);
  const isFactorAssumed = tier === 'priority' || fast?.isFactorAssumed;
  return priceFactor === 1 && !isFactorAssumed ? undefined : { priceFactor, isFactorAssumed };
}

function isFreeRefusal(attempt: JsonObject, refusal: JsonObject): boolean {
  return asCount(attempt.output_tokens) === 0 && !BILLED_REFUSALS.has(refusal.category);
}

/** A declined attempt reports its tokens whether or not it is billed. The block that names its model says why it was declined. */
function withoutFreeAttempts(entries: JsonObject[], content: readonly JsonObject[]): JsonObject[] {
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
