import type { Block } from '../model/block';
import { sameInAll, type Vocabulary } from '../model/tokens';

/** Some versions log an early streaming count. One far below the visible reply is such a count. */
const LEAST_CREDIBLE_SHARE = 0.7;

/**
 * Hidden thinking is billed again as input, at the size that it had as output: the provider's
 * figure where there is one, or else the output that the visible reply does not account for.
 */
export function sizeHiddenThinking(
  reply: Block[],
  vocabulary: Vocabulary,
  outputTokens: number,
  statedThinkingTokens: number,
): void {
  const hidden = reply.filter(
    ({ kind, bytes, isSizeUnknown }) => kind === 'thinking' && (bytes === 0 || isSizeUnknown),
  );
  if (hidden.length === 0) return;
  const visibleTokens = reply.reduce(
    (sum, block) => sum + (hidden.includes(block) ? 0 : block.size[vocabulary]),
    0,
  );
  const isCredible = statedThinkingTokens > 0 || outputTokens >= visibleTokens * LEAST_CREDIBLE_SHARE;
  const tokens = statedThinkingTokens || Math.max(0, outputTokens - visibleTokens);
  for (const block of hidden) {
    block.size = sameInAll(tokens / hidden.length);
    block.isSizeUnknown = !isCredible;
  }
}
