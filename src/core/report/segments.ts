import type { Segment } from '../model/views';

/** Joins each block that is thinner than `leastTokens` to those after it. */
export function segmentsOf<Item extends { tokenOffset: number; tokens: number }>(
  blocks: Item[],
  leastTokens: number,
): Segment<Item>[] {
  const segments: Segment<Item>[] = [];
  for (const block of blocks) {
    const last = segments.at(-1);
    if (!last || last.tokens >= leastTokens) {
      segments.push({ tokenOffset: block.tokenOffset, tokens: block.tokens, blockCount: 1, largest: block });
      continue;
    }
    last.tokens += block.tokens;
    last.blockCount++;
    if (block.tokens > last.largest.tokens) last.largest = block;
  }
  return segments;
}
