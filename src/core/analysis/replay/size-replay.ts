import { cachedTokens, type CacheBreak } from '../../model/cache';
import { cacheRulesOf } from '../../providers/cache-rules';
import { unreadRate, type Rates } from '../../providers/costs';
import { DEFAULT_SUMMARY_TOKENS } from '../../views/replay';
import type { CallFacts, ThreadFacts } from '../facts';
import { endOf } from '../sizing/lane';
import { unrecordedTokens } from '../window';
import { TRIGGERS_TOKENS } from './ranking';
import { READ_AGAIN_CALLS, READ_AGAIN_TOKENS, READING_REPLY_TOKENS, tokensReadAgain } from './reading-again';

// A profile replays a thousand runs, for which rebuilding each window is too slow. These replays follow only each
// call's size, time and bill. A test holds them against the whole replay.

/** What each policy saves, in dollars. A policy that is missing changes nothing. */
export interface SizeSavings {
  /** By lifetime. */
  cacheTtls: Record<string, number>;
  /** By trigger: if the most, the usual and the least is read again. */
  compactions: Record<number, number[]>;
}

const READ_AGAIN_CASES = [READ_AGAIN_TOKENS.most, READ_AGAIN_TOKENS.usual, READ_AGAIN_TOKENS.least];

/** Adds each call's saving to the sums that `sumsOf` gives for it. */
export function addSizeSavings(
  { calls }: ThreadFacts,
  sumsOf: (call: CallFacts) => SizeSavings | undefined,
): void {
  for (const call of calls) {
    const sums = sumsOf(call);
    if (sums) addLifetimeSavings(call, calls[call.index - 1], sums.cacheTtls);
  }
  for (const triggerTokens of TRIGGERS_TOKENS.filter((tokens) =>
    calls.some(({ inputTokens }) => inputTokens > tokens),
  ))
    READ_AGAIN_CASES.forEach((readAgainTokens, index) => {
      const window = new CompactedWindow(triggerTokens, readAgainTokens);
      for (const call of calls) {
        const savedUsd = window.savedUsdAt(call);
        const sums = sumsOf(call)?.compactions;
        const cases = sums && (sums[triggerTokens] ??= READ_AGAIN_CASES.map(() => 0));
        if (cases) cases[index] = (cases[index] ?? 0) + savedUsd;
      }
    });
}

function addLifetimeSavings(
  call: CallFacts,
  before: CallFacts | undefined,
  sums: Record<string, number>,
): void {
  const { usage, rates, lifetime, cacheBreak } = call;
  const rules = cacheRulesOf(call.call.model);
  if (!rates || !lifetime || !rules?.isOptIn || cachedTokens(usage) === 0) return;
  const pauseMs = (call.call.timeMs ?? 0) - (before?.call.timeMs ?? Infinity);
  const curableTokens =
    cacheBreak?.cause === 'expired' ? Math.min(lostAloneTokens(cacheBreak), usage.cacheWriteTokens) : 0;
  const shortWriteTokens = usage.cacheWriteTokens - usage.longCacheWriteTokens;
  const paidUsd = shortWriteTokens * rates.cacheWrite + usage.longCacheWriteTokens * rates.longCacheWrite;
  for (const { ttl, ms, isLong } of rules.lifetimes) {
    const gainedTokens = ms > lifetime.ms && pauseMs <= ms ? curableTokens : 0;
    const lostTokens = ms < lifetime.ms && pauseMs > ms ? usage.cacheReadTokens : 0;
    const readMoreTokens = gainedTokens - lostTokens;
    const writeUsd =
      (usage.cacheWriteTokens - readMoreTokens) * (isLong ? rates.longCacheWrite : rates.cacheWrite);
    sums[ttl] = (sums[ttl] ?? 0) + paidUsd - writeUsd - readMoreTokens * rates.cacheRead;
  }
}

/** The part of a break that no other cause stands behind. */
function lostAloneTokens({ lostTokens, savedAloneUsd, extraCostUsd }: CacheBreak): number {
  return extraCostUsd ? (lostTokens * (savedAloneUsd ?? 0)) / extraCostUsd : 0;
}

class CompactedWindow {
  /** How much smaller it is than the real one. */
  private droppedTokens = 0;

  constructor(
    private readonly triggerTokens: number,
    private readonly readAgainTokens: number,
  ) {}

  /** Give every call in order. */
  savedUsdAt(call: CallFacts): number {
    const { rates, usage, inputTokens } = call;
    if (!rates || (this.droppedTokens === 0 && inputTokens <= this.triggerTokens)) return 0;
    const frontTokens = endOf(call.preamble) + unrecordedTokens(call);
    this.droppedTokens = call.isAfterCompaction ? 0 : Math.min(this.droppedTokens, inputTokens - frontTokens);
    const writeRate = unreadRate(usage, rates);
    // What was dropped is the oldest history, which the real call read from cache if it read that far.
    const readTokens = Math.max(0, Math.min(this.droppedTokens, usage.cacheReadTokens - frontTokens));
    const savedUsd = readTokens * rates.cacheRead + (this.droppedTokens - readTokens) * writeRate;
    const isDue =
      inputTokens - this.droppedTokens > this.triggerTokens &&
      frontTokens + DEFAULT_SUMMARY_TOKENS < this.triggerTokens;
    return isDue ? savedUsd - this.compact(call, frontTokens, rates) : savedUsd;
  }

  /** Returns what that costs on top of the call, whose own window pays for the reading that the summary needs. */
  private compact({ inputTokens, usage }: CallFacts, frontTokens: number, rates: Rates): number {
    const floorTokens = frontTokens + DEFAULT_SUMMARY_TOKENS;
    const backTokens = tokensReadAgain(this.triggerTokens - floorTokens, this.readAgainTokens);
    this.droppedTokens = inputTokens - floorTokens - backTokens;
    const writeRate = unreadRate(usage, rates);
    const readRate = usage.cacheReadTokens > 0 ? rates.cacheRead : writeRate;
    const rereadTokens =
      frontTokens + READ_AGAIN_CALLS * floorTokens + (backTokens * (READ_AGAIN_CALLS - 1)) / 2;
    const outputTokens = DEFAULT_SUMMARY_TOKENS + READ_AGAIN_CALLS * READING_REPLY_TOKENS;
    return (
      (DEFAULT_SUMMARY_TOKENS + backTokens) * writeRate +
      rereadTokens * readRate +
      outputTokens * rates.output
    );
  }
}
