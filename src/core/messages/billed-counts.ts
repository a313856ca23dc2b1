import type { Usage } from '../model/trace';
import { asCount } from '../basics/json';

const NONE = new Set<unknown>([undefined, null, 0, '0', '']);

/** A count on a bill: 0 where there is none, and NaN where it is damaged, so that no sum hides that. */
export function asBilledCount(value: unknown): number {
  const count = asCount(value);
  return count > 0 || NONE.has(value) ? count : NaN;
}

/** Null where there is no bill or it is damaged, so that the call is estimated. Damaged cache counts are unknown. */
export function soundUsage(usage: Usage): Usage | null {
  const { inputTokens, cacheReadTokens, cacheWriteTokens, longCacheWriteTokens } = usage;
  if (inputTokens === 0 || Number.isNaN(inputTokens + usage.outputTokens)) return null;
  if (!Number.isNaN(cacheReadTokens + cacheWriteTokens + longCacheWriteTokens)) return usage;
  return { ...usage, cacheReadTokens: 0, cacheWriteTokens: 0, longCacheWriteTokens: 0, isCacheUnknown: true };
}
