import type { CacheBreak } from '../../model/cache';
import type { Lifetime } from '../../providers/cache-rules';
import type { CallFacts } from '../facts';
import { explain } from './causes';
import { trustedTimeMs } from './clock';
import { firstDifference, type Difference } from './difference';
import { missCostUsd } from './economy';
import { readPast } from './break-context';
import { lifetimeAfter, reportedTokens, storedTokens } from './stored';

// A smaller shortfall is the ordinary drift of a moving marker, unless it is most of a small prefix.
const LEAST_LOST_TOKENS = 1024;
const LEAST_LOST_SHARE = 0.02;
/** How far back a call is taken to find a set-up that it returns to. */
const RECENT_CALLS = 100;

/** Sets each call's lifetime, and a break on each that read less than the call before it had stored. */
export function addCacheBreaks(calls: CallFacts[]): void {
  let lifetime: Lifetime | null = null;
  let longEndTokens = 0;
  for (const facts of calls) {
    const before = facts.cacheBasis && comparedCall(calls, facts);
    if (before) facts.cacheBreak = breakBetween(calls, before, facts, longEndTokens);
    facts.lifetime = lifetime = lifetimeAfter(facts, lifetime);
    const { cacheReadTokens, longCacheWriteTokens } = facts.usage;
    if (longCacheWriteTokens > 0) longEndTokens = cacheReadTokens + longCacheWriteTokens;
    else if (facts.cacheBasis) longEndTokens = Math.min(longEndTokens, cacheReadTokens);
  }
}

/** The call whose cache this one should have read. A bill is only ever held against a bill. */
export function comparedCall(calls: CallFacts[], facts: CallFacts): CallFacts | undefined {
  for (let index = facts.index - 1; index >= 0; index--) {
    const { cacheBasis } = calls[index] as CallFacts;
    if (cacheBasis === 'billed' || (cacheBasis && facts.cacheBasis === 'estimated')) return calls[index];
  }
  return undefined;
}

function fallsShort(readTokens: number, expectedTokens: number): boolean {
  const leastTokens = Math.max(
    Math.min(LEAST_LOST_TOKENS, expectedTokens / 2),
    expectedTokens * LEAST_LOST_SHARE,
  );
  return expectedTokens - readTokens > leastTokens;
}

function breakBetween(
  calls: CallFacts[],
  before: CallFacts,
  facts: CallFacts,
  longEndTokens: number,
): CacheBreak | null {
  const { cacheReadTokens: readTokens } = facts.usage;
  const stored = storedTokens(before);
  if (!fallsShort(readTokens, stored)) return null;
  const [from, to] = [trustedTimeMs(calls, before.index), trustedTimeMs(calls, facts.index)];
  const idleMs = from === null || to === null ? null : Math.max(0, to - from);
  const found = firstDifference(before, facts);
  const difference =
    found && found.tokenOffset < stored && !isRefuted(found, calls, before, facts) ? found : null;
  const explanation = explain({ calls, before, facts, readTokens, longEndTokens, idleMs, difference });
  // A write that nobody reported may never have happened, or the trace may leave out the cache's counts.
  const isAssumed = facts.cacheBasis === 'billed' && !fallsShort(readTokens, reportedTokens(before));
  if (isAssumed && !hasEnoughEvidence(explanation, readTokens + reportedTokens(before))) return null;
  const lostTokens = stored - readTokens;
  return {
    tokenOffset: readTokens,
    lostTokens,
    ...explanation,
    extraCostUsd: missCostUsd(facts, lostTokens),
    basis: facts.cacheBasis === 'billed' ? 'billed' : 'estimated',
    change: difference?.kind ?? null,
  };
}

/** A bill that read past a change shows that it was harmless, unless the call can have read an entry of its new form. */
function isRefuted(found: Difference, calls: CallFacts[], before: CallFacts, facts: CallFacts): boolean {
  const { kind, level, tokenOffset, tokens } = found;
  if (kind === 'model' || facts.cacheBasis !== 'billed') return false;
  if (!readPast({ readTokens: facts.usage.cacheReadTokens }, tokenOffset + tokens)) return false;
  if (level === 'messages' && kind !== 'setting') return true;
  const setUp = ({ call }: CallFacts): string => JSON.stringify(call.settings);
  return !calls
    .slice(Math.max(0, before.index - RECENT_CALLS), before.index)
    .some((earlier) => earlier.call.preamble === facts.call.preamble && setUp(earlier) === setUp(facts));
}

function hasEnoughEvidence(
  { cause, certainty }: Pick<CacheBreak, 'cause' | 'certainty'>,
  seenCachedTokens: number,
): boolean {
  return certainty !== 'inferred' || (cause !== 'unknown' && seenCachedTokens > 0);
}

/** The difference behind a break's `change`. It is found again on demand, as few are ever looked at. */
export function differenceAt(calls: CallFacts[], facts: CallFacts): Difference | null {
  const before = facts.cacheBreak?.change ? comparedCall(calls, facts) : undefined;
  return before ? firstDifference(before, facts) : null;
}
