import { cacheRulesOf, lifetimeOf, type Lifetime } from '../../providers/cache-rules';
import type { CallFacts } from '../facts';
import { controlOf } from './requests';

/** What the call's own counts show to be in the cache. */
export function reportedTokens({ usage }: CallFacts): number {
  return usage.cacheReadTokens + usage.cacheWriteTokens;
}

/** What a call left in the cache. Where writes are not reported, OpenAI's rules say that it is the whole window. */
export function storedTokens(facts: CallFacts): number {
  const { call, usage, inputTokens } = facts;
  const rules = cacheRulesOf(call.model);
  const isUnreported =
    rules?.isOptIn === false && rules.matching !== 'unpromised' && usage.cacheWriteTokens === 0;
  if (!isUnreported || !controlOf(call)?.automatic || inputTokens < rules.leastTokens)
    return reportedTokens(facts);
  return Math.max(usage.cacheReadTokens, inputTokens - (inputTokens % rules.stepTokens));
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
