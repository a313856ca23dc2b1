import type { Block } from '../model/block';
import { TraceBuilder } from './builder';
import type { Format, ReaderHost, TraceRecord } from './format';

/**
 * Gives the text of blocks back from their record, by reading that record alone. A block is
 * missing from the result if the file no longer holds it.
 */
export async function recallTexts(
  format: Format,
  host: ReaderHost,
  traceFile: string,
  record: TraceRecord,
  blocks: Block[],
): Promise<Map<Block, string>> {
  const builder = new TraceBuilder(traceFile, format, true);
  const reader = format.createReader(builder, host);
  reader.read(record);
  await reader.finish?.(() => Promise.resolve(record));
  const keyOf = ({ hash, bytes }: Block): string => `${hash} ${bytes}`;
  const texts = new Map(builder.trace.blocks.map((block) => [keyOf(block), block.text]));
  const found = new Map<Block, string>();
  for (const block of blocks) {
    const text = texts.get(keyOf(block));
    if (text !== undefined) found.set(block, text);
  }
  return found;
}
