import { withoutCredentials } from '../../core/messages/credentials';
import type { Place, Source } from '../../core/model/block';
import { InputError } from '../../core/basics/input-error';
import type { Trace } from '../../core/model/trace';
import { readRecordAt, withFile } from './record-file';

/** An editor grows slow on more. */
const MOST_BYTES = 10 * 2 ** 20;

/** What a trace holds at a line, laid out for reading and without credentials. */
export async function recordText({ blocks, threads }: Trace, { file, line }: Place): Promise<string> {
  // A document that was saved on one line has all its parts there.
  const sources = new Map<number, Source>();
  for (const { source } of [...blocks, ...threads.flatMap(({ calls }) => calls)]) {
    if (source.file === file && source.line === line) sources.set(source.byteOffset, source);
  }
  const values: unknown[] = [];
  let bytes = 0;
  for (const source of [...sources.values()].sort((a, b) => a.byteOffset - b.byteOffset)) {
    const { value } = await withFile(file, (handle) => readRecordAt(handle, source));
    if (value !== undefined) values.push(withoutCredentials(value));
    if ((bytes += source.byteLength) < MOST_BYTES || values.length === sources.size) continue;
    values.push(`${sources.size - values.length} more parts of this line are not shown.`);
    break;
  }
  if (values.length === 0) throw new InputError(`${file}: line ${line} holds no record that can be shown.`);
  return JSON.stringify(values.length === 1 ? values[0] : values, null, 2);
}
