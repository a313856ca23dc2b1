import { comparable } from '../../core/analysis/instructions/reader';
import type { Block, ReadTexts } from '../../core/model/block';

/**
 * The analysis looks for a tracked text in the texts that were kept. This also keeps the other texts that hold one:
 * those of the agent's own prompts, and of Markdown files that it read.
 */
export async function keepTrackedTexts(blocks: Block[], track: string[], textsOf: ReadTexts): Promise<void> {
  const wanted = track.map(comparable).filter(Boolean);
  for (const [block, text] of await textsOf(blocks.filter(mayHoldRules))) {
    const searched = comparable(text);
    if (wanted.some((each) => searched.includes(each))) block.text = text;
  }
}

function mayHoldRules({ layer, text, path = '', label }: Block): boolean {
  if (text !== undefined) return false;
  return layer === 'retrieved'
    ? /\.mdc?\b/i.test(path || label)
    : layer === 'system' || layer === 'memory' || layer === 'user';
}
