import type { Format } from '../core/formats/format';
import { recallTexts } from '../core/formats/recall';
import type { Block, Source } from '../core/model/block';
import { explainFileError } from './file-errors';
import { readerHost } from './reader-host';
import { readRecordAt, withFile } from './record-file';

/** The whole text of each block. One that its file no longer holds is left out. */
export async function readBlockTexts(
  format: Format,
  traceFile: string,
  blocks: Block[],
): Promise<Map<Block, string>> {
  const texts = new Map<Block, string>();
  const wanted = new Map<string, Map<number, { source: Source; blocks: Block[] }>>();
  for (const block of blocks) {
    const { text, source } = block;
    if (text !== undefined) {
      texts.set(block, text);
      continue;
    }
    const records = wanted.get(source.file) ?? new Map<number, { source: Source; blocks: Block[] }>();
    const record = records.get(source.byteOffset) ?? { source, blocks: [] };
    record.blocks.push(block);
    wanted.set(source.file, records.set(source.byteOffset, record));
  }
  for (const [file, records] of wanted) {
    await withFile(file, async (handle) => {
      for (const { source, blocks: own } of records.values()) {
        const { value } = await readRecordAt(handle, source);
        for (const [block, text] of await recallTexts(format, readerHost, traceFile, { value, source }, own))
          texts.set(block, text);
      }
    }).catch((error: unknown) => Promise.reject(explainFileError(error, file)));
  }
  return texts;
}
