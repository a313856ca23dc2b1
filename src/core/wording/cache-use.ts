// What one call did with the cache, for the terminal and the views alike.
import type { CacheBreak } from '../model/cache';
import type { CacheCounts } from '../views/cache';
import type { BlockView, CallView } from '../views/call';
import { CAUSE_NAMES } from './cache';
import { formatTokens, formatUsd } from './quantities';

export interface CachePart {
  kind: 'read' | 'written' | 'plain';
  words: string;
  tokens: number;
}

export const UNKNOWN_CACHE_USE = 'What this call read from cache is unknown.';

/** The window from its start on. The parts add up to it. */
export function cachePartsOf({ readTokens, writeTokens }: CacheCounts, inputTokens: number): CachePart[] {
  return [
    { kind: 'read', words: 'read from cache', tokens: readTokens },
    { kind: 'written', words: 'written', tokens: writeTokens },
    { kind: 'plain', words: 'not cached', tokens: inputTokens - readTokens - writeTokens },
  ];
}

export function describeLoss({ cause, lostTokens, basis, extraCostUsd }: CacheBreak): string {
  const extra = extraCostUsd === null ? '' : `, ${formatUsd(extraCostUsd, 'estimated')} extra`;
  return `${CAUSE_NAMES[cause]}: ${formatTokens(lostTokens, basis)} lost${extra}`;
}

/** A sentence. Where it comes with a `block`, that block's name ends it. */
export function describeStop({ cause, tokenOffset, basis, block }: NonNullable<CallView['cacheBreak']>): {
  words: string;
  block?: BlockView;
} {
  // The evidence for an unknown cause has already said so.
  if (tokenOffset === 0) return { words: cause === 'unknown' ? '' : 'Nothing was read.' };
  const stopped = `Reading stopped at ${formatTokens(tokenOffset, basis)}`;
  if (!block) return { words: `${stopped}.` };
  return block.id === null
    ? { words: `${stopped}, in the unrecorded part.` }
    : { words: `${stopped}, at`, block };
}
