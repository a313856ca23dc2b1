import { apportion } from '../../basics/apportion';
import { tokensIn } from '../../basics/sums';
import type { Carried } from '../facts';

// New blocks share a call's billed growth only if that is within these multiples of their estimate. Otherwise they keep
// their estimates. The slack allows for short reminders that a transcript leaves out. A whole request leaves nothing
// out, so more of its growth is put down to a poor estimate. All four are guesses.
const MOST_RATIO = 1.2;
const MOST_RATIO_OF_WHOLE_REQUEST = 1.6;
const LEAST_RATIO = 0.5;
const SLACK_TOKENS = 60;

/** Sizes a call's new blocks, which come at their estimates. They share the billed growth where they can explain it. */
export function shareGrowth(blocks: Carried[], growthTokens: number, isWholeRequest: boolean): void {
  let estimatedTokens = 0;
  let hasUnknown = false;
  for (const { block, tokens } of blocks) {
    estimatedTokens += tokens;
    hasUnknown ||= block.isSizeUnknown === true;
  }
  if (growthTokens < estimatedTokens * LEAST_RATIO) return;
  if (hasUnknown) {
    const unknown = blocks.filter(({ block }) => block.isSizeUnknown);
    const restTokens = growthTokens - (estimatedTokens - tokensIn(unknown));
    // The 1 gives a share to a block whose estimate is 0.
    if (restTokens > 0) return share(restTokens, unknown, 1);
  }
  const mostRatio = isWholeRequest ? MOST_RATIO_OF_WHOLE_REQUEST : MOST_RATIO;
  if (growthTokens <= estimatedTokens * mostRatio + SLACK_TOKENS) share(growthTokens, blocks, 0);
}

function share(totalTokens: number, blocks: Carried[], extraWeight: number): void {
  const sizes = apportion(
    totalTokens,
    blocks.map(({ tokens }) => tokens + extraWeight),
  );
  for (let at = 0; at < blocks.length; at++) (blocks[at] as Carried).tokens = sizes[at] as number;
}
