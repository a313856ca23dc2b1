import { unreadRate } from '../../providers/costs';
import { firstCallOf } from '../activity/actions';
import { priceFactorOf } from './carry-cost';
import type { CallFacts, Carried, ThreadFacts } from '../facts';
import { offsetIn } from '../window';

/** Tokens of a block that a run could have done without. */
export interface Waste {
  thread: ThreadFacts;
  carried: Carried;
  tokens: number;
  fromCall: number;
  /** The calls that carried them. */
  calls: number;
  costUsd: number | null;
}

/**
 * Prices waste as if the cache had never broken. What a break cost on top belongs to that break's
 * finding, so it is left out here, unlike in a block's carry cost.
 */
export class WastePricer {
  private readonly usdPerTokenBefore = new Map<ThreadFacts, number[]>();

  price(
    thread: ThreadFacts,
    carried: Carried,
    tokens = carried.tokens,
    fromCall = firstCallOf(carried),
  ): Waste {
    const before = this.runningRates(thread);
    let usdPerToken = fromCall === firstCallOf(carried) ? entrySurcharge(thread, carried) : 0;
    let calls = 0;
    for (const { firstCall, lastCall } of carried.slots) {
      const start = Math.max(firstCall, fromCall);
      if (start > lastCall) continue;
      usdPerToken += (before[lastCall + 1] ?? 0) - (before[start] ?? 0);
      calls += lastCall + 1 - start;
    }
    const costUsd = thread.calls[fromCall]?.rates ? tokens * usdPerToken : null;
    return { thread, carried, tokens, fromCall, calls, costUsd };
  }

  private runningRates(thread: ThreadFacts): number[] {
    let before = this.usdPerTokenBefore.get(thread);
    if (!before) {
      let total = 0;
      before = [0].concat(thread.calls.map((call) => (total += steadyRate(call) * weightOf(call))));
      this.usdPerTokenBefore.set(thread, before);
    }
    return before;
  }
}

function weightOf(facts: CallFacts): number {
  return facts.scale * priceFactorOf(facts);
}

function steadyRate({ rates, usage, cacheBreak }: CallFacts): number {
  if (!rates) return 0;
  return usage.cacheReadTokens > 0 || cacheBreak ? rates.cacheRead : unreadRate(usage, rates);
}

/** A guess. Where a block lies is an estimate, so the cache can seem to end inside it. */
const MOST_READ_SHARE = 0.5;

/** A block is paid in full once, unless its first call read most of it from cache, where an earlier run had left it. */
function entrySurcharge({ calls }: ThreadFacts, { tokens, slots: [slot] }: Carried): number {
  const call = calls[slot?.firstCall ?? -1];
  if (!slot || !call?.rates) return 0;
  if (call.usage.cacheReadTokens - offsetIn(call, slot) > tokens * MOST_READ_SHARE) return 0;
  return (unreadRate(call.usage, call.rates) - steadyRate(call)) * weightOf(call);
}
