import type { Block } from '../../model/block';

/** Gives `blocks`, with an equal one of `earlier` in place of each that has one. */
export function keepingEqual(earlier: Block[], blocks: Block[]): Block[] {
  const keyOf = ({ layer, hash, bytes, toolCallId }: Block): string =>
    `${layer} ${hash} ${bytes} ${toolCallId}`;
  const listed = new Set(blocks);
  const hashes = new Set(blocks.map(({ hash }) => hash));
  const unused = new Map<string, Block[]>();
  for (const block of earlier.toReversed()) {
    // Blocks without text cannot be told apart.
    if (block.bytes === 0 || !hashes.has(block.hash) || listed.has(block)) continue;
    const equals = unused.get(keyOf(block));
    if (equals) equals.push(block);
    else unused.set(keyOf(block), [block]);
  }
  const held = new Set(earlier);
  return blocks.map((block) => (held.has(block) ? block : (unused.get(keyOf(block))?.pop() ?? block)));
}
