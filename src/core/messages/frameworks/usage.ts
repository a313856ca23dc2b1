import type { Usage } from '../../model/trace';
import { asBilledCount, soundUsage } from '../billed-counts';
import { asCount } from '../../basics/json';
import type { ResponseParts } from '../shape';

/** Token counts as a tracing tool has them. The output includes the reasoning. */
export type Counts = Partial<
  Record<'input' | 'output' | 'total' | 'cacheRead' | 'cacheWrite' | 'longCacheWrite' | 'reasoning', unknown>
>;

/**
 * Most tools count the cache within the input, and some beside it. It is beside it where the input
 * is too small to hold it, or where only that explains the total.
 */
export function usageOf(counts: Counts): Pick<ResponseParts, 'usage' | 'thinkingTokens'> {
  const statedTokens = asBilledCount(counts.input);
  const outputTokens = asBilledCount(counts.output);
  const cacheReadTokens = asBilledCount(counts.cacheRead);
  const longCacheWriteTokens = asBilledCount(counts.longCacheWrite);
  const cacheWriteTokens = Math.max(asBilledCount(counts.cacheWrite), longCacheWriteTokens);
  const cachedTokens = cacheReadTokens + cacheWriteTokens;
  const isBeside =
    statedTokens < cachedTokens || asCount(counts.total) === statedTokens + cachedTokens + outputTokens;
  const inputTokens = statedTokens + (isBeside ? cachedTokens : 0);
  const isCacheUnknown = (counts.cacheRead ?? counts.cacheWrite ?? counts.longCacheWrite ?? null) === null;
  const usage = {
    isCacheUnknown,
    inputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    longCacheWriteTokens,
    outputTokens,
  };
  return { usage: soundUsage(usage), thinkingTokens: asCount(counts.reasoning) };
}

/** For counts that do not overlap: `input` is only what the cache neither read nor wrote. */
export function usageOfParts(counts: Record<'input' | 'read' | 'write' | 'output', unknown>): Usage | null {
  const [cacheReadTokens, cacheWriteTokens] = [asBilledCount(counts.read), asBilledCount(counts.write)];
  const inputTokens = asBilledCount(counts.input) + cacheReadTokens + cacheWriteTokens;
  const outputTokens = asBilledCount(counts.output);
  return soundUsage({
    inputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    longCacheWriteTokens: 0,
    outputTokens,
  });
}
