import { unreadRate } from '../providers/catalogue';
import type { CallFacts, Carried } from './facts';
import { offsetIn } from './window';

/**
 * Sets what each block cost over the calls that carried it. Running sums price a whole slot at the
 * cache's read rate in one step, so only the blocks past the read depth are visited at each call.
 */
export function addCarryCosts(calls: CallFacts[], carried: Carried[]): void {
  const usdPerTokenBefore = [0];
  let usdPerToken = 0;
  for (const call of calls) {
    usdPerToken += chargeUnreadBlocks(call) * call.scale;
    usdPerTokenBefore.push(usdPerToken);
  }
  for (const item of carried) {
    for (const { firstCall, lastCall } of item.slots) {
      item.costUsd +=
        item.tokens * ((usdPerTokenBefore[lastCall + 1] ?? 0) - (usdPerTokenBefore[firstCall] ?? 0));
    }
  }
}

/** Adds the surcharge to the blocks that were not read from cache, and gives the rate that all blocks pay. */
function chargeUnreadBlocks(facts: CallFacts): number {
  const { rates, usage, call, scale } = facts;
  if (!rates) return 0;
  const priceFactor = call.charges?.[0]?.priceFactor ?? 1;
  const fullRate = unreadRate(usage, rates) * priceFactor;
  if (usage.cacheReadTokens === 0) return fullRate;
  const readRate = rates.cacheRead * priceFactor;
  for (const last of [facts.history, facts.preamble]) {
    for (let slot = last; slot; slot = slot.previous) {
      const tokens = slot.carried.tokens * scale;
      const unreadTokens = offsetIn(facts, slot) + tokens - usage.cacheReadTokens;
      if (unreadTokens <= 0) break;
      slot.carried.costUsd += Math.min(tokens, unreadTokens) * (fullRate - readRate);
    }
  }
  return readRate;
}
