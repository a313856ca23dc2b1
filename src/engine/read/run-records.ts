import { groupBy } from '../../core/basics/group';
import type { Source } from '../../core/model/block';
import { withBytes } from './file-bytes';
import { recordFrom, type RecordFile, type RecordSink } from './record-file';

/** A run's records mostly follow one another, so one read serves many. */
const READ_AHEAD_BYTES = 2 ** 16;

/** Reads the records of one run again, from files that hold many runs. `sources` may repeat, and come in any order. */
export async function readRunRecords(
  files: RecordFile[],
  sources: Source[],
  sink: RecordSink,
): Promise<void> {
  const byFile = groupBy(sources, ({ file }) => file);
  for (const file of files) {
    await withBytes(file.open(), async (content) => {
      let ahead: Buffer = Buffer.alloc(0);
      let aheadOffset = 0;
      for (const source of outermost(byFile.get(file.file) ?? [])) {
        const { byteOffset, byteLength } = source;
        if (byteOffset + byteLength > aheadOffset + ahead.length) {
          sink.progress(0, byteLength);
          ahead = await content.read((aheadOffset = byteOffset), Math.max(byteLength, READ_AHEAD_BYTES));
        }
        const start = byteOffset - aheadOffset;
        sink.record(recordFrom(ahead.subarray(start, start + byteLength), source));
      }
    });
  }
}

/** In the file's order, and without those that lie within another. */
function outermost(sources: Source[]): Source[] {
  let end = 0;
  return sources
    .toSorted((a, b) => a.byteOffset - b.byteOffset)
    .filter(({ byteOffset, byteLength }) => {
      const isOutermost = byteOffset >= end;
      if (isOutermost) end = byteOffset + byteLength;
      return isOutermost;
    });
}
