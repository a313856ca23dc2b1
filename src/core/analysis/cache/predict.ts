import type { Call } from '../../model/trace';
import type { CallFacts, SizedCall } from '../facts';
import { inOrderSent } from './clock';
import { PrefixCache, type CacheUse } from './prefix-cache';
import { controlOf, Layouts } from './requests';

export type Predictions = ReadonlyMap<Call, CacheUse>;

export function needsPrediction(call: Call): boolean {
  return !call.usage && controlOf(call) !== undefined;
}

/** Whether a call was priced with this prediction. */
export function isSameUse({ usage, cacheBasis }: CallFacts, use: CacheUse | undefined): boolean {
  if (!use) return cacheBasis === null;
  return (
    cacheBasis !== null && (Object.keys(use) as (keyof CacheUse)[]).every((name) => use[name] === usage[name])
  );
}

/** What the provider's rules say that each call without a bill read and wrote. Billed calls warm the cache too. */
export function predictCacheUse(threads: SizedCall[][]): Predictions {
  const predictions = new Map<Call, CacheUse>();
  const cache = new PrefixCache();
  const layouts = threads.map(() => new Layouts());
  const sent = inOrderSent(threads);
  const lastWanted = sent.findLastIndex(({ facts }) => needsPrediction(facts.call));
  for (const { facts, thread, timeMs } of sent.slice(0, lastWanted + 1)) {
    const { call, inputTokens } = facts;
    if (!controlOf(call)) continue;
    const { breakpoints } = (layouts[thread] as Layouts).of(facts);
    const use = cache.send({ model: call.model, timeMs, breakpoints, thread });
    if (use && !call.usage) predictions.set(call, within(use, inputTokens));
  }
  return predictions;
}

/** Keeps a prediction within the window, whose unrecorded part may have shrunk since the prefix was sized. */
function within(use: CacheUse, inputTokens: number): CacheUse {
  const cacheReadTokens = Math.min(use.cacheReadTokens, inputTokens);
  const cacheWriteTokens = Math.min(use.cacheWriteTokens, inputTokens - cacheReadTokens);
  const longCacheWriteTokens = Math.min(use.longCacheWriteTokens, cacheWriteTokens);
  return { cacheReadTokens, cacheWriteTokens, longCacheWriteTokens };
}
