import type { Block } from '../../model/block';
import { TraceBuilder } from './builder';
import type { Format, ReaderHost, TraceRecord } from './format';

/** Equal for blocks with equal text. */
export function textKeyOf({ hash, bytes }: Block): string {
  return `${hash} ${bytes}`;
}

/** The blocks that one record gives when it is read alone, each with its whole text. */
export async function recallBlocks(
  format: Format,
  host: ReaderHost,
  traceFile: string,
  record: TraceRecord,
): Promise<Block[]> {
  const builder = new TraceBuilder(traceFile, format, true);
  const reader = format.createReader(builder, host);
  reader.read(record);
  await reader.finish?.(() => Promise.resolve(record));
  return builder.trace.blocks;
}
