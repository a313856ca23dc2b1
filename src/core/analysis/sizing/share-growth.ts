import { sum } from '../../basics/sums';
import { apportion } from '../../basics/apportion';

export interface NewBlock {
  estimatedTokens: number;
  isSizeUnknown: boolean;
}

// Growth outside these bounds is not the new blocks' doing. Reminders that a transcript leaves out
// fall within the slack. A whole request leaves nothing out, so there only the estimate can be off.
const MOST_RATIO = 1.2;
const MOST_RATIO_OF_WHOLE_REQUEST = 1.6;
const LEAST_RATIO = 0.5;
const SLACK_TOKENS = 60;

/**
 * The sizes of a call's new blocks. They share the billed growth where they can explain it, and
 * keep their estimates where they cannot, or where there is no growth to go by.
 */
export function shareGrowth(
  blocks: NewBlock[],
  growthTokens: number | null,
  isWholeRequest: boolean,
): number[] {
  const estimates = blocks.map((block) => block.estimatedTokens);
  const estimatedTokens = sum(estimates);
  if (growthTokens === null || growthTokens < estimatedTokens * LEAST_RATIO) return estimates;
  if (blocks.some((block) => block.isSizeUnknown)) {
    const knownTokens = sum(blocks.map((block) => (block.isSizeUnknown ? 0 : block.estimatedTokens)));
    if (growthTokens > knownTokens) return giveRestToUnknown(blocks, growthTokens - knownTokens);
  }
  const mostTokens =
    estimatedTokens * (isWholeRequest ? MOST_RATIO_OF_WHOLE_REQUEST : MOST_RATIO) + SLACK_TOKENS;
  return growthTokens <= mostTokens ? apportion(growthTokens, estimates) : estimates;
}

function giveRestToUnknown(blocks: NewBlock[], restTokens: number): number[] {
  const shares = apportion(
    restTokens,
    blocks.map((block) => (block.isSizeUnknown ? block.estimatedTokens + 1 : 0)),
  );
  return blocks.map((block, index) => (block.isSizeUnknown ? (shares[index] ?? 0) : block.estimatedTokens));
}
