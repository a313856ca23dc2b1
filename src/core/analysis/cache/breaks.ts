import { cachedTokens, type CacheBreak, type Difference } from '../../model/cache';
import { cacheRulesOf, type Lifetime } from '../../providers/cache-rules';
import type { CallFacts, FoldStep } from '../facts';
import { explain } from './causes';
import { trustedTimeMs } from './clock';
import { differencesBetween } from './difference';
import { missCostUsd } from './economy';
import { readPast, type BreakContext, type Explanation } from './break-context';
import { otherCauses } from './other-causes';
import { lifetimeAfter, storedTokens } from './stored';

// A shortfall must pass both to be a break. They are guesses at how far a marker drifts as an agent moves it.
const LEAST_LOST_TOKENS = 1024;
const LEAST_LOST_SHARE = 0.02;
/** A guess at how many calls back an entry for other tools or settings can still be alive. */
const RECENT_CALLS = 100;

/** Sets each call's lifetime, and its break if it read less than the call before it had stored. */
export class CacheBreaks implements FoldStep {
  private lifetime: Lifetime | null = null;
  /** How much of what is stored has the provider's longer lifetime. */
  private longEndTokens = 0;

  constructor(private readonly calls: CallFacts[]) {}

  add(facts: CallFacts): void {
    const { calls, longEndTokens } = this;
    const before = facts.cacheBasis && comparedCall(calls, facts);
    if (before && fallsShort(facts.usage.cacheReadTokens, storedTokens(before)))
      facts.cacheBreak = breakIn(contextOf(calls, before, facts, longEndTokens));
    facts.lifetime = this.lifetime = lifetimeAfter(facts, this.lifetime);
    this.longEndTokens = longEndAfter(facts, longEndTokens);
  }

  checkpoint(): () => void {
    const { lifetime, longEndTokens } = this;
    return () => void Object.assign(this, { lifetime, longEndTokens });
  }
}

function longEndAfter({ usage, cacheBasis }: CallFacts, longEndTokens: number): number {
  if (usage.longCacheWriteTokens > 0) return usage.cacheReadTokens + usage.longCacheWriteTokens;
  return cacheBasis ? Math.min(longEndTokens, usage.cacheReadTokens) : longEndTokens;
}

/** The call whose cache this one should have read. A billed call is never compared with a predicted one. */
export function comparedCall(calls: CallFacts[], facts: CallFacts): CallFacts | undefined {
  for (let index = facts.index - 1; index >= 0; index--) {
    const { cacheBasis } = calls[index] as CallFacts;
    if (cacheBasis === 'billed' || (cacheBasis && facts.cacheBasis === 'estimated')) return calls[index];
  }
  return undefined;
}

/** A prefix under twice `LEAST_LOST_TOKENS` has broken once half of it is lost, which is a guess too. */
function fallsShort(readTokens: number, expectedTokens: number): boolean {
  const leastTokens = Math.max(
    Math.min(LEAST_LOST_TOKENS, expectedTokens / 2),
    expectedTokens * LEAST_LOST_SHARE,
  );
  return expectedTokens - readTokens > leastTokens;
}

function contextOf(
  calls: CallFacts[],
  before: CallFacts,
  facts: CallFacts,
  longEndTokens: number,
): BreakContext {
  const [from, to] = [trustedTimeMs(calls, before.index), trustedTimeMs(calls, facts.index)];
  return {
    calls,
    before,
    facts,
    readTokens: facts.usage.cacheReadTokens,
    longEndTokens,
    idleMs: from === null || to === null ? null : Math.max(0, to - from),
    differences: harmfulDifferences(calls, before, facts),
  };
}

function breakIn(context: BreakContext): CacheBreak | null {
  const { before, facts, readTokens } = context;
  const named = explain(context);
  // Some providers report no writes. The loss then rests on our assumption that the window was stored.
  const isAssumed = facts.cacheBasis === 'billed' && !fallsShort(readTokens, cachedTokens(before.usage));
  if (isAssumed && !hasEnoughEvidence(named, readTokens + cachedTokens(before.usage))) return null;
  const isPromised = (cacheRulesOf(before.call.model)?.matching ?? 'unpromised') !== 'unpromised';
  const others = otherCauses(context, named);
  const stored = storedTokens(before);
  const readableAloneTokens = Math.min(stored, ...others.map(({ readableTokens }) => readableTokens));
  const also = new Set(others.map(({ evidence }) => evidence).filter((words) => words !== named.evidence));
  return {
    tokenOffset: readTokens,
    lostTokens: stored - readTokens,
    cause: named.cause,
    certainty: named.certainty,
    evidence: [named.evidence, ...(also.size > 0 ? ['That is not all.', ...also] : [])].join(' '),
    longerTtl: named.longerTtl,
    extraCostUsd: missCostUsd(facts, stored - readTokens),
    savedAloneUsd: missCostUsd(facts, readableAloneTokens - readTokens),
    otherCauses: [...new Set(others.map(({ cause }) => cause))],
    basis: facts.cacheBasis === 'billed' && (isPromised || !isAssumed) ? 'billed' : 'estimated',
    change: context.differences[0]?.kind ?? null,
  };
}

/** The differences that lie in the stored prefix, except those that the cache is seen to have read past. */
function harmfulDifferences(calls: CallFacts[], before: CallFacts, facts: CallFacts): Difference[] {
  const stored = storedTokens(before);
  return differencesBetween(before, facts).filter(
    (found) => found.tokenOffset < stored && !wasReadPast(found, calls, before, facts),
  );
}

/**
 * A change did no harm if the cache was read beyond it. The exception is a return to the tools and settings of an
 * earlier call: what was read is then that call's entry, and the change did lose the newer one.
 */
function wasReadPast(found: Difference, calls: CallFacts[], before: CallFacts, facts: CallFacts): boolean {
  const { kind, level, tokenOffset, tokens } = found;
  if (kind === 'model' || facts.cacheBasis !== 'billed') return false;
  if (!readPast({ readTokens: facts.usage.cacheReadTokens }, tokenOffset + tokens)) return false;
  if (level === 'messages' && kind !== 'setting') return true;
  const setUp = ({ call }: CallFacts): string => JSON.stringify(call.settings);
  return !calls
    .slice(Math.max(0, before.index - RECENT_CALLS), before.index)
    .some((earlier) => earlier.call.preamble === facts.call.preamble && setUp(earlier) === setUp(facts));
}

/** An inferred cause counts only where the bills show that the cache was in use at all. */
function hasEnoughEvidence({ cause, certainty }: Explanation, seenCachedTokens: number): boolean {
  return certainty !== 'inferred' || (cause !== 'unknown' && seenCachedTokens > 0);
}

/** The differences of a break. They are found again on demand, as few are ever looked at. */
export function differencesAt(calls: CallFacts[], facts: CallFacts): Difference[] {
  const before = facts.cacheBreak?.change ? comparedCall(calls, facts) : undefined;
  return before ? harmfulDifferences(calls, before, facts) : [];
}
