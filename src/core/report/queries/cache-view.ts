import { trustedTimeMs } from '../../analysis/cache/clock';
import { expiryAfter } from '../../analysis/cache/economy';
import { summarizeCache } from '../../analysis/cache/summary';
import type { Analysis, CallFacts, ThreadFacts } from '../../analysis/facts';
import type { CacheOverview, CallCache } from '../../views/cache';
import type { BlockView } from '../../views/call';
import { cacheRulesOf, lifetimeOf } from '../../providers/cache-rules';

export function callCacheOf(
  { calls, thread }: ThreadFacts,
  facts: CallFacts,
  blocks: BlockView[],
): CallCache {
  const isLatest = facts === calls.at(-1) && !thread.compactedTo;
  const { cacheBasis: basis, usage } = facts;
  return {
    counts: basis && { basis, readTokens: usage.cacheReadTokens, writeTokens: usage.cacheWriteTokens },
    markers: markersOf(facts, blocks),
    expiry: isLatest ? expiryAfter(facts, trustedTimeMs(calls, facts.index)) : null,
  };
}

function markersOf({ call, inputTokens }: CallFacts, blocks: BlockView[]): CallCache['markers'] {
  const rules = cacheRulesOf(call.model);
  if (!call.cacheControl || rules?.matching !== 'breakpoints') return [];
  const { markers, automatic } = call.cacheControl;
  const spelled = (ttl: string | null): string | null => lifetimeOf(rules, ttl)?.ttl ?? null;
  const explicit = markers.flatMap(({ block, ttl }) => {
    const view = blocks.find(({ id }) => id === block.id);
    return view ? { tokenOffset: view.tokenOffset + view.tokens, ttl: spelled(ttl), isAutomatic: false } : [];
  });
  return automatic
    ? [...explicit, { tokenOffset: inputTokens, ttl: spelled(automatic.ttl), isAutomatic: true }]
    : explicit;
}

export function buildCacheOverview(analysis: Analysis, thread: number): CacheOverview {
  const calls = analysis.threads[thread]?.calls ?? [];
  return {
    ...summarizeCache(analysis),
    hitRates: calls.map(({ cacheBasis, usage }) =>
      cacheBasis && usage.inputTokens > 0 ? usage.cacheReadTokens / usage.inputTokens : null,
    ),
    breaks: calls.flatMap(({ cacheBreak, index: call }) => {
      if (!cacheBreak) return [];
      const { cause, lostTokens, extraCostUsd } = cacheBreak;
      return { call, cause, lostTokens, extraCostUsd };
    }),
  };
}
