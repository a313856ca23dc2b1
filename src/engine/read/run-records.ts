import { groupBy } from '../../core/basics/group';
import type { Source } from '../../core/model/block';
import type { RecordFile, RecordSink } from './record-file';
import { withReread } from './reread';

/** Reads the records of one run again, from files that hold many runs. `sources` may repeat, and come in any order. */
export async function readRunRecords(
  files: RecordFile[],
  sources: Source[],
  sink: RecordSink,
): Promise<void> {
  const byFile = groupBy(sources, ({ file }) => file);
  const ordered = files.flatMap(({ file }) => outermost(byFile.get(file) ?? []));
  await withReread(files, async (reread) => {
    for (const source of ordered) {
      sink.progress(0, source.byteLength);
      sink.record(await reread(source));
    }
  });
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
