import { groupBy } from '../../core/basics/group';
import type { Format } from '../../core/formats/reader/format';
import { recallBlocks, textKeyOf } from '../../core/formats/reader/recall';
import type { Block } from '../../core/model/block';
import { explainFileError } from '../file-errors';
import { readerHost } from './reader-host';
import type { RecordFile } from './record-file';
import { withReread } from './reread';

/** The whole text of each block. One that its file no longer holds is left out. */
export async function readBlockTexts(
  format: Format,
  traceFile: string,
  files: RecordFile[],
  blocks: Block[],
): Promise<Map<Block, string>> {
  const unkept = blocks.filter(({ text }) => text === undefined);
  const byKey = new Map<string, string | undefined>(unkept.map((block) => [textKeyOf(block), undefined]));
  // Last first: a late request repeats those before it, and so gives their texts too.
  const byFile = groupBy(unkept.reverse(), ({ source }) => source.file);
  await withReread(files, async (reread) => {
    for (const [file, own] of byFile) {
      const explain = (error: unknown): Promise<never> => Promise.reject(explainFileError(error, file));
      const readOffsets = new Set<number>();
      for (const block of own) {
        const { source } = block;
        if (byKey.get(textKeyOf(block)) !== undefined || readOffsets.has(source.byteOffset)) continue;
        readOffsets.add(source.byteOffset);
        const { value } = await reread(source).catch(explain);
        for (const recalled of await recallBlocks(format, readerHost, traceFile, { value, source }))
          if (byKey.has(textKeyOf(recalled))) byKey.set(textKeyOf(recalled), recalled.text);
      }
    }
  });
  const texts = new Map<Block, string>();
  for (const block of blocks) {
    const text = block.text ?? byKey.get(textKeyOf(block));
    if (text !== undefined) texts.set(block, text);
  }
  return texts;
}
