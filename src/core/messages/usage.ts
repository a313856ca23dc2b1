import { asCount } from '../basics/json';
import type { Usage } from '../model/trace';
import { asBilledCount, soundUsage } from './billed-counts';

/** Token counts under one set of names, as the trace has them. One that it lacks is undefined. */
export type Counts = Partial<
  Record<'input' | 'output' | 'total' | 'cacheRead' | 'cacheWrite' | 'longCacheWrite' | 'reasoning', unknown>
>;

/** The counts that their writer keeps out of the input and the output. Others are inside, unless the figures show otherwise. */
export interface Beside {
  cache?: boolean;
  reasoning?: boolean;
  /** Some gateways count the cache's reads in, and leave only its writes out. */
  mayBeWritesAlone?: boolean;
  /** It has no count of the cache's writes at all, whoever the provider is. */
  lacksWrites?: boolean;
}

export interface ReadUsage {
  usage: Usage | null;
  /** The part of the output that was reasoning, or 0. */
  thinkingTokens: number;
}

/** Every format's counts become a `Usage` here, with the cache inside the input and the reasoning inside the output. */
export function usageOf(counts: Counts, beside: Beside = {}): ReadUsage {
  const input = asBilledCount(counts.input);
  const output = asBilledCount(counts.output);
  const cacheReadTokens = asBilledCount(counts.cacheRead);
  const longCacheWriteTokens = asCount(counts.longCacheWrite);
  const cacheWriteTokens = Math.max(asBilledCount(counts.cacheWrite), longCacheWriteTokens);
  const reasoning = beside.reasoning ? asBilledCount(counts.reasoning) : asCount(counts.reasoning);
  // What the total holds beyond the input and the output. Below 0 where there is no total.
  const rest = asCount(counts.total) - input - output;
  const cached = cacheReadTokens + cacheWriteTokens;
  const isCacheBeside = beside.cache || rest === cached || rest === cached + reasoning;
  const inputTokens =
    input + (isCacheBeside ? cached : leftOutOf(input, cacheReadTokens, cacheWriteTokens, beside));
  const outputTokens =
    output + (isReasoningBeside(output, reasoning, rest - (inputTokens - input), beside) ? reasoning : 0);
  const usage: Usage = { inputTokens, cacheReadTokens, cacheWriteTokens, longCacheWriteTokens, outputTokens };
  if ((counts.cacheRead ?? counts.cacheWrite ?? counts.longCacheWrite ?? null) === null)
    usage.isCacheUnknown = true;
  if (cacheWriteTokens > 0 && counts.longCacheWrite === undefined) usage.isLifetimeUnknown = true;
  if (beside.lacksWrites) usage.isWriteUnknown = true;
  return { usage: soundUsage(usage), thinkingTokens: reasoning || 0 };
}

/** An input that is too small to hold the cache does not hold it. */
function leftOutOf(input: number, read: number, write: number, { mayBeWritesAlone }: Beside): number {
  if (!(input < read + write)) return 0;
  return mayBeWritesAlone && input >= read ? write : read + write;
}

/** `rest` is what the total holds beyond the whole input and the output. */
function isReasoningBeside(output: number, reasoning: number, rest: number, beside: Beside): boolean {
  if (reasoning > output || rest === reasoning) return true;
  return rest !== 0 && beside.reasoning === true;
}
