import type { CacheBreak } from '../model/cache';
import { formatDuration } from '../model/display';
import { unreadRate } from '../providers/catalogue';
import type { CallFacts } from './facts';

type Explanation = Pick<CacheBreak, 'cause' | 'certainty' | 'evidence'>;

// A shortfall below either bound is the ordinary drift of a moving cache marker.
const LEAST_LOST_TOKENS = 1024;
const LEAST_LOST_SHARE = 0.02;
const SHORT_LIFETIME_MS = 5 * 60_000;
const LONG_LIFETIME_MS = 60 * 60_000;

/** Sets a break on each billed call that read less than the call before it had stored. */
export function addCacheBreaks(calls: CallFacts[]): void {
  let before: CallFacts | undefined;
  let lifetimeMs = SHORT_LIFETIME_MS;
  for (const facts of calls.filter(({ basis }) => basis === 'billed')) {
    if (before) facts.cacheBreak = breakBetween(before, facts, lifetimeMs);
    const { cacheWriteTokens, longCacheWriteTokens } = facts.usage;
    if (cacheWriteTokens > 0) lifetimeMs = longCacheWriteTokens > 0 ? LONG_LIFETIME_MS : SHORT_LIFETIME_MS;
    before = facts;
  }
}

function breakBetween(before: CallFacts, facts: CallFacts, lifetimeMs: number): CacheBreak | null {
  const { usage, rates } = facts;
  const storedTokens = before.usage.cacheReadTokens + before.usage.cacheWriteTokens;
  const lostTokens = storedTokens - usage.cacheReadTokens;
  if (lostTokens <= Math.max(LEAST_LOST_TOKENS, storedTokens * LEAST_LOST_SHARE)) return null;
  const paidAgainTokens = Math.min(lostTokens, usage.inputTokens - usage.cacheReadTokens);
  const extraCostUsd = rates && paidAgainTokens * (unreadRate(usage, rates) - rates.cacheRead);
  return {
    tokenOffset: usage.cacheReadTokens,
    lostTokens,
    ...explain(before, facts, lifetimeMs),
    extraCostUsd,
  };
}

function explain({ call: before }: CallFacts, { call }: CallFacts, lifetimeMs: number): Explanation {
  const inferred = (cause: CacheBreak['cause'], evidence: string): Explanation => ({
    cause,
    certainty: 'inferred',
    evidence,
  });
  const { statedMiss } = call;
  const compaction = call.events.find(({ kind }) => kind === 'compaction' || kind === 'microcompaction');
  if (compaction)
    return inferred('compaction', `The history was compacted at line ${compaction.place.line}.`);
  if (statedMiss?.cause)
    return {
      cause: statedMiss.cause,
      certainty: 'stated',
      evidence: `The provider reported ${statedMiss.words}.`,
    };
  if (call.model !== before.model)
    return inferred('model-changed', `The model changed from ${before.model} to ${call.model}.`);
  const idleMs = call.timeMs !== null && before.timeMs !== null ? call.timeMs - before.timeMs : 0;
  if (idleMs > lifetimeMs) {
    return inferred(
      'expired',
      `Idle for ${formatDuration(idleMs)}, and the cache lasts ${formatDuration(lifetimeMs)}.`,
    );
  }
  if (call.events.some(({ kind }) => kind === 'rewind'))
    return inferred('rewind', 'The conversation went back to an earlier point.');
  return inferred('unknown', 'The trace shows no cause.');
}
