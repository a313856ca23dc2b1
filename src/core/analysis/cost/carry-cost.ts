import { LAYERS, type Layer } from '../../model/layers';
import { sum } from '../../basics/sums';
import { inputCostUsd, unreadRate } from '../../providers/costs';
import type { CallFacts, Carried } from '../facts';
import { offsetIn } from '../window';

/**
 * What each block of a thread cost over the calls that carried it, at the cache price of each. Unpriced calls add
 * nothing. Running sums price a whole slot at the cache's read rate in one step, so only the blocks past the read
 * depth are visited at each call. It catches up with the thread when it is asked.
 */
export class CarryCosts {
  /** By call: what one token cost over all earlier calls. The thread's last call may yet change, so it is in `last`. */
  private readonly usdPerTokenBefore = [0];
  /** By `Carried.index`: what the block paid beyond the read rate. */
  private readonly surchargesUsd: number[] = [];
  private last: { facts: CallFacts; usdPerToken: number; surchargesUsd: Map<Carried, number> } | undefined;

  constructor(private readonly calls: CallFacts[]) {}

  of(carried: Carried): number {
    if (this.last?.facts !== this.calls.at(-1)) this.catchUp();
    let costUsd = (this.surchargesUsd[carried.index] ?? 0) + (this.last?.surchargesUsd.get(carried) ?? 0);
    for (const { firstCall, lastCall } of carried.slots)
      costUsd += carried.tokens * (this.rateBefore(lastCall + 1) - this.rateBefore(firstCall));
    return costUsd;
  }

  private rateBefore(callIndex: number): number {
    return this.usdPerTokenBefore[callIndex] ?? this.last?.usdPerToken ?? 0;
  }

  private catchUp(): void {
    const { calls, usdPerTokenBefore, surchargesUsd } = this;
    const charge = ({ index }: Carried, usd: number): void => {
      while (surchargesUsd.length <= index) surchargesUsd.push(0);
      (surchargesUsd[index] as number) += usd;
    };
    for (const facts of calls.slice(usdPerTokenBefore.length - 1, -1))
      usdPerTokenBefore.push(this.rateBefore(facts.index) + chargeUnreadBlocks(facts, charge) * facts.scale);
    const facts = calls.at(-1) as CallFacts;
    const own = new Map<Carried, number>();
    const rate = chargeUnreadBlocks(facts, (carried, usd) => void own.set(carried, usd)) * facts.scale;
    this.last = { facts, usdPerToken: this.rateBefore(facts.index) + rate, surchargesUsd: own };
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

/** Returns the rate that every block of a call pays, and passes to `charge` what each uncached block pays on top. */
export function chargeUnreadBlocks(
  facts: CallFacts,
  charge: (carried: Carried, usd: number) => void,
): number {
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
