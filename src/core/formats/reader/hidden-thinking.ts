import type { Block } from '../../model/block';
import { sameInAll, type TokenCounts, type Vocabulary } from '../../model/tokens';

// Some agents log an early streaming count. One far below what the reply must have held is such a count.
// Both shares are guesses, which leave room for the error of the estimates.
const LEAST_SHARE_OF_VISIBLE = 0.7;
const LEAST_SHARE_OF_SIGNED = 0.4;

/**
 * Hidden thinking is billed again as input, at the size that it had as output: the provider's
 * figure where there is one, or else the output that the visible reply does not account for.
 */
export class HiddenThinking {
  /** The size that each block came with, by its signature. A reply is sized anew as its records arrive. */
  private readonly firstSizes = new Map<Block, TokenCounts>();

  size(reply: Block[], vocabulary: Vocabulary, outputTokens: number, statedThinkingTokens: number): void {
    const { firstSizes } = this;
    const hidden = reply.filter(
      (block) => block.kind === 'thinking' && (block.isSizeUnknown || firstSizes.has(block)),
    );
    if (hidden.length === 0) return;
    for (const block of hidden) if (!firstSizes.has(block)) firstSizes.set(block, block.size);
    const sizeOf = (block: Block): number => (firstSizes.get(block) ?? block.size)[vocabulary];
    const signedTokens = hidden.reduce((sum, block) => sum + sizeOf(block), 0);
    const visibleTokens = reply.reduce((sum, block) => sum + sizeOf(block), 0) - signedTokens;
    const leastTokens = visibleTokens * LEAST_SHARE_OF_VISIBLE + signedTokens * LEAST_SHARE_OF_SIGNED;
    const isCredible = statedThinkingTokens > 0 || outputTokens >= leastTokens;
    const tokens = statedThinkingTokens || Math.max(0, outputTokens - visibleTokens);
    for (const block of hidden) {
      const share = signedTokens > 0 ? sizeOf(block) / signedTokens : 1 / hidden.length;
      block.size = isCredible ? sameInAll(tokens * share) : (firstSizes.get(block) ?? block.size);
      block.isSizeUnknown = !isCredible;
    }
  }
}
