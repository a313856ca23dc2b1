import { remember } from '../../basics/remember';
import type { Block } from '../../model/block';
import { addTo } from '../../views/amounts';
import type { Amount } from '../../views/profile';
import { chargeUnreadBlocks } from '../cost/carry-cost';
import type { CallFacts, ThreadFacts } from '../facts';
import type { PackedPlace } from './run-summary';

export interface BlockCost extends Amount {
  place: PackedPlace;
}

export type BlockCosts = Map<Block, BlockCost>;

/** Calls in a row that add to the same costs, or to none. */
interface Stretch {
  costs: BlockCosts | undefined;
  endCall: number;
}

/** Adds each block's carry cost to the costs that `costsFor` names for each call, such as those of its day. */
export function addBlockCosts(
  thread: ThreadFacts,
  costsFor: (call: CallFacts) => BlockCosts | undefined,
): void {
  const add = (costs: BlockCosts, block: Block, call: number, tokens: number, costUsd: number): void => {
    const first = (): BlockCost => ({ tokens: 0, costUsd: 0, place: [thread.index, call, block.id] });
    addTo(remember(costs, block, first), tokens, costUsd);
  };
  // Running sums over the calls, for one token of a block.
  const before: Amount[] = [{ tokens: 0, costUsd: 0 }];
  const stretches: Stretch[] = [];
  for (const facts of thread.calls) {
    const costs = costsFor(facts);
    const last = stretches.at(-1);
    const stretch = last && last.costs === costs ? last : { costs, endCall: 0 };
    stretch.endCall = stretches.push(stretch);
    const rate =
      costs && facts.costUsd !== null
        ? chargeUnreadBlocks(facts, ({ block }, usd) => add(costs, block, facts.index, 0, usd))
        : 0;
    const { tokens, costUsd } = before[facts.index] as Amount;
    before.push({ tokens: tokens + facts.scale, costUsd: costUsd + rate * facts.scale });
  }
  for (const { block, tokens, slots } of thread.carried) {
    for (const { firstCall, lastCall } of slots) {
      for (let call = firstCall, end = 0; call <= lastCall; call = end) {
        const { costs, endCall } = stretches[call] as Stretch;
        end = Math.min(endCall, lastCall + 1);
        const from = before[call] as Amount;
        const to = before[end] as Amount;
        if (costs)
          add(costs, block, call, tokens * (to.tokens - from.tokens), tokens * (to.costUsd - from.costUsd));
      }
    }
  }
}
