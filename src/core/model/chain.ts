import type { Block } from './block';

/**
 * A list of blocks, known by its last link. Links never change, so a window shares all that it
 * kept with the window before it, and a rewind is just an earlier link.
 */
export type Chain = Link | null;

export interface Link {
  readonly block: Block;
  readonly previous: Chain;
  /** Blocks up to and including this one. */
  readonly length: number;
}

export function extend(chain: Chain, blocks: readonly Block[]): Chain {
  let last = chain;
  for (const block of blocks) last = { block, previous: last, length: (last?.length ?? 0) + 1 };
  return last;
}

export function blocksOf(chain: Chain): Block[] {
  const blocks: Block[] = [];
  for (let link = chain; link; link = link.previous) blocks.push(link.block);
  return blocks.reverse();
}

/**
 * Replaces blocks, or drops them where `change` gives null. What precedes the first change stays
 * shared. The search runs from the end and stops after `mostChanges`.
 */
export function rewrite(chain: Chain, change: (block: Block) => Block | null, mostChanges = Infinity): Chain {
  const tail: Block[] = [];
  let shared = chain;
  let tailLength = 0;
  for (let link = chain, changes = 0; link && changes < mostChanges; link = link.previous) {
    const changed = change(link.block);
    if (changed) tail.push(changed);
    if (changed === link.block) continue;
    changes++;
    shared = link.previous;
    tailLength = tail.length;
  }
  return extend(shared, tail.slice(0, tailLength).reverse());
}
