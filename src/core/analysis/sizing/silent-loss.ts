import { tokensIn } from '../../basics/sums';
import { apportion } from '../../basics/apportion';
import type { Carried, SilentLoss } from '../facts';

// Agents and providers clear thinking and old tool results without a record of it. Taking that loss
// out of the unrecorded part would show a system prompt that vanishes, so it is taken from the blocks that can explain it.

/** A smaller drop may be the error of earlier estimates. A guess. */
const LEAST_LOST_TOKENS = 2000;
/** A drop this near to the size of all thinking is taken to be that. A guess. */
const THINKING_TOLERANCE = 0.15;

export interface Shrinkage {
  lostTokens: number;
  /** What the unrecorded part held before. */
  unrecordedTokens: number;
  /** The cache was read to beyond the unrecorded part, which is therefore unchanged. */
  isUnrecordedIntact: boolean;
  /** The trace records that tool results were cleared here, but names too few for the drop. */
  isClearing: boolean;
}

export function isWorthPlacing({ lostTokens }: Shrinkage): boolean {
  return lostTokens >= LEAST_LOST_TOKENS;
}

/** The blocks that shrank, with their new sizes. Null where the unrecorded part may be what shrank. */
export function placeLoss(
  history: Carried[],
  shrinkage: Shrinkage,
): { loss: SilentLoss; sizes: Map<Carried, number> } | null {
  const { lostTokens, unrecordedTokens, isUnrecordedIntact, isClearing } = shrinkage;
  const thinking = history.filter(({ block }) => block.layer === 'thinking');
  if (!isClearing && Math.abs(tokensIn(thinking) - lostTokens) <= lostTokens * THINKING_TOLERANCE) {
    return {
      loss: { from: 'thinking', tokens: lostTokens },
      sizes: new Map(thinking.map((item) => [item, 0])),
    };
  }
  const results = history.filter(({ block }) => block.kind === 'toolResult');
  const keptTokens = tokensIn(results) - lostTokens;
  if (keptTokens < 0 || !(isClearing || isUnrecordedIntact || lostTokens > unrecordedTokens)) return null;
  const sizes = apportion(
    keptTokens,
    results.map(({ tokens }) => tokens),
  );
  return {
    loss: { from: 'toolResults', tokens: lostTokens },
    sizes: new Map(results.map((item, index) => [item, sizes[index] ?? 0])),
  };
}
