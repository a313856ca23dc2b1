import { asAmount, asCount, asObject, type JsonObject } from '../../../basics/json';
import { sum } from '../../../basics/sums';
import type { StatedTotal } from '../../../model/trace';

/** The running total in a `cost-state` record or a stream's `result`. It covers sub-agents and side calls too. */
export function statedTotalOf(record: JsonObject): StatedTotal {
  const models = Object.values(asObject(record.modelUsage)).map(asObject);
  const total = (...names: string[]): number =>
    sum(models.flatMap((model) => names.map((name) => asCount(model[name]))));
  // Claude Code prices a model that it does not know as its default one.
  const isGuess =
    record.hasUnknownModelCost === true || models.some(({ costBasis }) => costBasis === 'unknown');
  return {
    inputTokens: total('inputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens'),
    outputTokens: total('outputTokens'),
    costUsd: isGuess ? 0 : asAmount(record.totalCostUSD ?? record.total_cost_usd),
  };
}
