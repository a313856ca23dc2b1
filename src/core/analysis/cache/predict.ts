import type { SizedCall } from '../facts';
import { inOrderSent } from './clock';
import { PrefixCache, type CacheUse } from './prefix-cache';
import { controlOf, Layouts } from './requests';

export type Predictions = ReadonlyMap<SizedCall, CacheUse>;

/** What the provider's rules say that each call without a bill read and wrote. Billed calls warm the cache too. */
export function predictCacheUse(threads: SizedCall[][]): Predictions {
  const predictions = new Map<SizedCall, CacheUse>();
  const needsOne = ({ call }: SizedCall): boolean => !call.usage && controlOf(call) !== undefined;
  if (!threads.some((calls) => calls.some(needsOne))) return predictions;
  const cache = new PrefixCache();
  const layouts = threads.map(() => new Layouts());
  for (const { facts, thread, timeMs } of inOrderSent(threads)) {
    const { call, inputTokens } = facts;
    if (!controlOf(call)) continue;
    const { breakpoints } = (layouts[thread] as Layouts).of(facts);
    const use = cache.send({ model: call.model, timeMs, breakpoints, thread });
    if (use && !call.usage) predictions.set(facts, within(use, inputTokens));
  }
  return predictions;
}

/** The unrecorded part can shrink after a prefix was laid out with it. */
function within(use: CacheUse, inputTokens: number): CacheUse {
  const cacheReadTokens = Math.min(use.cacheReadTokens, inputTokens);
  const cacheWriteTokens = Math.min(use.cacheWriteTokens, inputTokens - cacheReadTokens);
  const longCacheWriteTokens = Math.min(use.longCacheWriteTokens, cacheWriteTokens);
  return { cacheReadTokens, cacheWriteTokens, longCacheWriteTokens };
}
