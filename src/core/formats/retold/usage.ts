import type { Usage } from '../../model/trace';
import { asCount } from '../json';
import type { ResponseParts } from '../shapes/shape';

/** Token counts as a tracing tool has them. The output includes the reasoning. */
export type Counts = Partial<
  Record<'input' | 'output' | 'total' | 'cacheRead' | 'cacheWrite' | 'longCacheWrite' | 'reasoning', unknown>
>;

/**
 * Most tools count the cache within the input, and some beside it. It is beside it where the input
 * is too small to hold it, or where only that explains the total.
 */
export function usageOf(counts: Counts): Pick<ResponseParts, 'usage' | 'thinkingTokens'> {
  const statedTokens = asCount(counts.input);
  const outputTokens = asCount(counts.output);
  const cacheReadTokens = asCount(counts.cacheRead);
  const longCacheWriteTokens = asCount(counts.longCacheWrite);
  const cacheWriteTokens = Math.max(asCount(counts.cacheWrite), longCacheWriteTokens);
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
  return { usage: inputTokens > 0 ? usage : null, thinkingTokens: asCount(counts.reasoning) };
}

/** For counts that do not overlap: `input` is only what the cache neither read nor wrote. */
export function usageOfParts(counts: Record<'input' | 'read' | 'write' | 'output', unknown>): Usage | null {
  const [cacheReadTokens, cacheWriteTokens] = [asCount(counts.read), asCount(counts.write)];
  const inputTokens = asCount(counts.input) + cacheReadTokens + cacheWriteTokens;
  const outputTokens = asCount(counts.output);
  if (inputTokens === 0) return null;
  return { inputTokens, cacheReadTokens, cacheWriteTokens, longCacheWriteTokens: 0, outputTokens };
}
