import { cachedTokens } from '../../model/cache';
import { cacheRulesOf, lifetimeOf, type Lifetime } from '../../providers/cache-rules';
import type { CallFacts } from '../facts';
import { controlOf } from './requests';

/** A guess for a provider whose rules we lack: the smallest prefix that OpenAI and most of Claude's models cache. */
const USUAL_LEAST_TOKENS = 1024;

/** What a call left in the cache: what its counts show, or the whole window where a provider stores it and reports no write. */
export function storedTokens(facts: CallFacts): number {
  const { call, usage, inputTokens } = facts;
  if (usage.cacheWriteTokens > 0 || !storesSilently(facts)) return cachedTokens(usage);
  const { leastTokens = USUAL_LEAST_TOKENS, stepTokens = 1 } = cacheRulesOf(call.model) ?? {};
  if (inputTokens < leastTokens) return cachedTokens(usage);
  return Math.max(usage.cacheReadTokens, inputTokens - (inputTokens % stepTokens));
}

function storesSilently({ call, usage, rates, cacheBasis }: CallFacts): boolean {
  const rules = cacheRulesOf(call.model);
  if (rules && rules.matching !== 'unpromised') return !rules.isOptIn && Boolean(controlOf(call)?.automatic);
  // With no rule from the provider, storing is assumed only where there is a sign of a cache and the request is whole.
  const isAsked = Boolean(call.cacheControl?.automatic || call.cacheControl?.markers.length);
  const hasCache = isAsked || usage.cacheReadTokens > 0 || (rates !== null && rates.cacheRead < rates.input);
  return hasCache && call.isWholeRequest && cacheBasis === 'billed';
}

/** The lifetime of the newest entry: as billed, else as asked for, else the one that was `inForce`. */
export function lifetimeAfter({ call, usage }: CallFacts, inForce: Lifetime | null): Lifetime | null {
  const rules = cacheRulesOf(call.model);
  if (!rules) return null;
  const { cacheWriteTokens, longCacheWriteTokens } = usage;
  const isLong = cacheWriteTokens > 0 && longCacheWriteTokens === cacheWriteTokens;
  if (isLong) return rules.lifetimes.find((lifetime) => lifetime.isLong) ?? null;
  const asked = call.cacheControl?.automatic ?? call.cacheControl?.markers.at(-1);
  const keeps = !asked && cacheWriteTokens === 0 && inForce && rules.lifetimes.includes(inForce);
  return keeps ? inForce : (lifetimeOf(rules, asked?.ttl ?? null) ?? null);
}
