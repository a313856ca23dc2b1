import { groupBy } from '../../core/basics/group';
import type { Format } from '../../core/formats/reader/format';
import { recallBlocks, textKeyOf } from '../../core/formats/reader/recall';
import type { Block } from '../../core/model/block';
import { explainFileError } from '../file-errors';
import { readerHost } from './reader-host';
import { withBytes } from './file-bytes';
import { readRecordAt, openerOf, type RecordFile } from './record-file';

/** The whole text of each block. One that its file no longer holds is left out. */
export async function readBlockTexts(
  format: Format,
  traceFile: string,
  files: RecordFile[],
  blocks: Block[],
): Promise<Map<Block, string>> {
  const unkept = blocks.filter(({ text }) => text === undefined);
  const byKey = new Map<string, string | undefined>(unkept.map((block) => [textKeyOf(block), undefined]));
  const open = openerOf(files);
  // Last first: a late request repeats those before it, and so gives their texts too.
  for (const [file, own] of groupBy(unkept.reverse(), ({ source }) => source.file)) {
    const readOffsets = new Set<number>();
    await withBytes(open(file), async (content) => {
      for (const block of own) {
        const { source } = block;
        if (byKey.get(textKeyOf(block)) !== undefined || readOffsets.has(source.byteOffset)) continue;
        readOffsets.add(source.byteOffset);
        const { value } = await readRecordAt(content, source);
        for (const recalled of await recallBlocks(format, readerHost, traceFile, { value, source })) {
          if (byKey.has(textKeyOf(recalled))) byKey.set(textKeyOf(recalled), recalled.text);
        }
      }
    }).catch((error: unknown) => Promise.reject(explainFileError(error, file)));
  }
  const texts = new Map<Block, string>();
  for (const block of blocks) {
    const text = block.text ?? byKey.get(textKeyOf(block));
    if (text !== undefined) texts.set(block, text);
  }
  return texts;
}
