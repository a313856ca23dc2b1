import type { Block } from '../../model/block';
import { searchPattern } from '../../basics/search-pattern';
import type { Profile } from '../profile';

/** Texts are read this many at a time, so that a search never holds a whole window's. */
const BATCH_BLOCKS = 500;

/** The verdicts of each profile's latest search, so that scrolling and stepping read only new blocks. */
const latestSearches = new WeakMap<Profile, { wanted: string; verdicts: Map<Block, boolean> }>();

/** The blocks whose label or text holds `wanted`, in any letter case. */
export async function blocksHolding(profile: Profile, blocks: Block[], wanted: string): Promise<Set<Block>> {
  const latest = latestSearches.get(profile);
  const verdicts = latest?.wanted === wanted ? latest.verdicts : new Map<Block, boolean>();
  latestSearches.set(profile, { wanted, verdicts });
  const pattern = searchPattern(wanted);
  for (const batch of batchesOf(blocks.filter((block) => !verdicts.has(block)))) {
    const texts = await profile.textsOf(batch);
    for (const block of batch)
      verdicts.set(block, pattern.test(block.label) || pattern.test(texts.get(block) ?? ''));
  }
  return new Set(blocks.filter((block) => verdicts.get(block)));
}

/** The blocks of one record stay together: it may hold thousands, and is read whole for each batch. */
function batchesOf(blocks: Block[]): Block[][] {
  const batches: Block[][] = [];
  for (const block of blocks) {
    const batch = batches.at(-1);
    if (batch && (batch.length < BATCH_BLOCKS || batch.at(-1)?.source.byteOffset === block.source.byteOffset))
      batch.push(block);
    else batches.push([block]);
  }
  return batches;
}
