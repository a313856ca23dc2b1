import type { Reread } from '../../core/formats/reader/format';
import { withoutCredentials } from '../../core/messages/credentials';
import type { Place, Source } from '../../core/model/block';
import { InputError } from '../../core/basics/input-error';
import type { Trace } from '../../core/model/trace';
import { withReread } from './reread';

/** An editor grows slow on more. */
const MOST_BYTES = 10 * 2 ** 20;

/** What a trace holds at a line, laid out for reading and without credentials. */
export async function recordText(trace: Trace, { file, line }: Place): Promise<string> {
  const sources = sourcesAt(trace, { file, line });
  const values = await withReread([], (reread) => valuesAt(reread, sources));
  if (values.length === 0) throw new InputError(`${file}: line ${line} holds no record that can be shown.`);
  return JSON.stringify(values.length === 1 ? values[0] : values, null, 2);
}

async function valuesAt(reread: Reread, sources: Source[]): Promise<unknown[]> {
  const values: unknown[] = [];
  let bytes = 0;
  for (const source of sources) {
    const { value } = await reread(source);
    if (value !== undefined) values.push(withoutCredentials(value));
    if ((bytes += source.byteLength) < MOST_BYTES || values.length === sources.length) continue;
    values.push(`${sources.length - values.length} more parts of this line are not shown.`);
    break;
  }
  return values;
}

/** In order. A document that was saved on one line has all its parts there. */
export function sourcesAt({ blocks, threads }: Trace, { file, line }: Place): Source[] {
  const sources = new Map<number, Source>();
  for (const { source } of [...blocks, ...threads.flatMap(({ calls }) => calls)]) {
    if (source.file === file && source.line === line) sources.set(source.byteOffset, source);
  }
  return [...sources.values()].sort((a, b) => a.byteOffset - b.byteOffset);
}
