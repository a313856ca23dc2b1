import { totalsOf } from '../analysis/cost/bill';
import { layerCostsOf } from '../analysis/cost/carry-cost';
import type { CallFacts } from '../analysis/facts';
import { LAYERS } from '../model/layers';
import type { Spend } from '../views/summary';
import { sum } from '../basics/sums';

export function spendOf(calls: CallFacts[]): Spend {
  const totals = totalsOf(calls);
  const costs = totals.costUsd === null ? null : calls.map(layerCostsOf);
  const layers = LAYERS.map((layer) => ({
    layer,
    tokens: sum(calls.map((call) => call.layers[layer] ?? 0)),
    costUsd: costs && sum(costs.map((cost) => cost[layer] ?? 0)),
  })).filter(({ tokens }) => tokens > 0);
  const inputUsd = sum(layers.map(({ costUsd }) => costUsd ?? 0));
  return {
    totals,
    peakTokens: calls.reduce((peak, call) => Math.max(peak, call.inputTokens), 0),
    layers: layers.sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.tokens - a.tokens),
    outputCostUsd: totals.costUsd === null ? null : Math.max(0, totals.costUsd - inputUsd),
  };
}
