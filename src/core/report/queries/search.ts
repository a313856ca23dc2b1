import { derived } from '../../analysis/derived';
import type { Block } from '../../model/block';
import { searchPattern } from '../../basics/search-pattern';
import type { Profile } from '../profile';

/** Texts are read this many at a time, so that a search never holds a whole window's. */
const BATCH_BLOCKS = 500;

/** Kept with the analysis, so that scrolling and stepping read only new blocks. */
function latestSearch(): { wanted: string; verdicts: Map<Block, boolean> } {
  return { wanted: '', verdicts: new Map() };
}

/** The blocks whose label or text holds `wanted`, in any letter case. */
export async function blocksHolding(profile: Profile, blocks: Block[], wanted: string): Promise<Set<Block>> {
  const latest = derived(profile.analysis, latestSearch);
  if (latest.wanted !== wanted) Object.assign(latest, { wanted, verdicts: new Map() });
  const { verdicts } = latest;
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
