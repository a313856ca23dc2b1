import { layerCostsOf } from '../analysis/cost/carry-cost';
import type { CallFacts } from '../analysis/facts';
import { LAYERS } from '../model/layers';
import { asCompleteAs, gapOf, knownPartOf, quantity, type Quantity } from '../model/quantity';
import type { ShownTotals } from '../views/report';
import type { Spend } from '../views/summary';
import { largestOf, sum } from '../basics/sums';

export function spendOf(calls: CallFacts[], totals: ShownTotals): Spend {
  const costs = calls.filter(({ costUsd }) => costUsd !== null).map(layerCostsOf);
  const layers = LAYERS.map((layer) => ({
    layer,
    tokens: sum(calls.map((call) => call.layers[layer] ?? 0)),
    usd: sum(costs.map((cost) => cost[layer] ?? 0)),
  }))
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.usd - a.usd || b.tokens - a.tokens);
  const outputUsd = (knownPartOf(totals.cost) ?? 0) - sum(layers.map(({ usd }) => usd));
  return {
    totals,
    peakTokens: largestOf(calls.map(({ inputTokens }) => inputTokens)),
    layers: layers.map(({ layer, tokens, usd }) => ({ layer, tokens, cost: inputCostIn(totals, usd) })),
    outputCost: asCompleteAs(totals.cost, Math.max(0, outputUsd)),
  };
}

/** The estimated cost of some of the input. Output that was logged short takes nothing from it. */
export function inputCostIn({ cost, input, gaps }: ShownTotals, usd: number): Quantity {
  const isPart = input.state === 'atLeast' || gapOf(gaps, 'unpriced') !== undefined;
  return quantity('usd', cost.state === 'unknown' ? null : usd, 'estimated', isPart);
}
