import { layerCostsOf } from '../../analysis/cost/carry-cost';
import type { CallFacts, Carried, ThreadFacts } from '../../analysis/facts';
import { unrecordedTokens, windowOf, type PositionedBlock } from '../../analysis/window';
import { largestOf, sum } from '../../basics/sums';
import type { Block } from '../../model/block';
import type { BlockScope } from '../../views/inspector';

export interface ListedBlock extends PositionedBlock {
  /** Over all the thread's calls. Null for a model without a price. */
  carryCostUsd: number | null;
}

/** The blocks of one call in their order, or all that its thread ever carried in their order of entering. */
export function listedBlocks(thread: ThreadFacts, facts: CallFacts, scope: BlockScope): ListedBlock[] {
  const placed = (scope === 'call' ? windowOf(facts) : everCarried(thread)).filter(
    ({ tokens }) => tokens > 0,
  );
  const isPriced = scope === 'call' ? facts.rates !== null : thread.calls.some(({ rates }) => rates);
  const costsUsd = blockCostsOf(thread);
  const costOf = (carried: Carried | null): number =>
    carried ? (costsUsd.get(carried.block) ?? 0) : unrecordedCostUsd(thread);
  return placed.map((item) => Object.assign(item, { carryCostUsd: isPriced ? costOf(item.carried) : null }));
}

/** Each block at the size that it entered with, and the unrecorded part at its largest. */
function everCarried({ carried, calls }: ThreadFacts): PositionedBlock[] {
  const firsts = new Map<Block, PositionedBlock>();
  for (const item of carried) {
    const { block, tokens } = item;
    if (!firsts.has(block)) firsts.set(block, { carried: item, layer: block.layer, tokens, tokenOffset: 0 });
  }
  const tokens = largestOf(calls.map(unrecordedTokens));
  return [{ carried: null, layer: 'unrecorded', tokens, tokenOffset: 0 }, ...firsts.values()];
}

/** A change of tokenizer, or a silent loss, has a block carried a second time. */
export function blockCostsOf({ carried }: ThreadFacts): Map<Block, number> {
  const costsUsd = new Map<Block, number>();
  for (const { block, costUsd } of carried) costsUsd.set(block, (costsUsd.get(block) ?? 0) + costUsd);
  return costsUsd;
}

export function unrecordedCostUsd({ calls }: ThreadFacts): number {
  return sum(calls.map((facts) => layerCostsOf(facts).unrecorded ?? 0));
}
