import { LAYERS, type Layer } from '../../model/layers';
import { sum } from '../../basics/sums';
import { inputCostUsd, unreadRate } from '../../providers/costs';
import type { CallFacts, Carried } from '../facts';
import { offsetIn } from '../window';

/**
 * Sets what each block cost over the calls that carried it. Running sums price a whole slot at the
 * cache's read rate in one step, so only the blocks past the read depth are visited at each call.
 */
export function addCarryCosts(calls: CallFacts[], carried: Carried[]): void {
  const usdPerTokenBefore = [0];
  let usdPerToken = 0;
  for (const call of calls) {
    usdPerToken += chargeUnreadBlocks(call, (item, usd) => void (item.costUsd += usd)) * call.scale;
    usdPerTokenBefore.push(usdPerToken);
  }
  for (const item of carried) {
    for (const { firstCall, lastCall } of item.slots) {
      item.costUsd +=
        item.tokens * ((usdPerTokenBefore[lastCall + 1] ?? 0) - (usdPerTokenBefore[firstCall] ?? 0));
    }
  }
}

/** What each layer of one call cost. Empty for a model without a price. */
export function layerCostsOf(facts: CallFacts): Partial<Record<Layer, number>> {
  const costs: Partial<Record<Layer, number>> = {};
  if (!facts.rates) return costs;
  const add = (layer: Layer, usd: number): void => void (costs[layer] = (costs[layer] ?? 0) + usd);
  const rate = chargeUnreadBlocks(facts, ({ block }, usd) => add(block.layer, usd));
  for (const layer of LAYERS) if (facts.layers[layer]) add(layer, facts.layers[layer] * rate);
  // The unrecorded part is no block, so its surcharge is what the blocks leave of the bill.
  const billUsd = inputCostUsd(facts.usage, facts.rates) * priceFactorOf(facts);
  if (facts.layers.unrecorded) add('unrecorded', billUsd - sum(Object.values(costs)));
  return costs;
}

export function priceFactorOf({ call }: CallFacts): number {
  return call.charges?.[0]?.priceFactor ?? 1;
}

/** Hands out the surcharge of each block that was not read from cache, and gives the rate that all blocks pay. */
function chargeUnreadBlocks(facts: CallFacts, charge: (carried: Carried, usd: number) => void): number {
  const { rates, usage, scale } = facts;
  if (!rates) return 0;
  const fullRate = unreadRate(usage, rates) * priceFactorOf(facts);
  if (usage.cacheReadTokens === 0) return fullRate;
  const readRate = rates.cacheRead * priceFactorOf(facts);
  for (const last of [facts.history, facts.preamble]) {
    for (let slot = last; slot; slot = slot.previous) {
      const tokens = slot.carried.tokens * scale;
      const unreadTokens = offsetIn(facts, slot) + tokens - usage.cacheReadTokens;
      if (unreadTokens <= 0) break;
      charge(slot.carried, Math.min(tokens, unreadTokens) * (fullRate - readRate));
    }
  }
  return readRate;
}
