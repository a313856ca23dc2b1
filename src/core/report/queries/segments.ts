import type { Segment } from '../../views/call';

/** Joins each block that is thinner than `leastTokens` to those after it. `before` has those of the blocks ahead. */
export function segmentsOf<Item extends { tokenOffset: number; tokens: number }>(
  blocks: Item[],
  leastTokens: number,
  before: Segment<Item>[] = [],
): Segment<Item>[] {
  // Only the last can still grow.
  const segments = before.map((segment) => (segment === before.at(-1) ? { ...segment } : segment));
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
