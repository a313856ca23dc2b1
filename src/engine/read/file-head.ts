import { RecordFile } from './record-file';

/** A file whose first lines show no format is refused without reading the rest. A guess at how many it can take. */
export const MOST_HEAD_LINES = 200;

/** The first of a file's opening records that passes a test. Undefined if none does, or the file cannot be read. */
export async function findInHead(file: string, test: (value: unknown) => unknown): Promise<unknown> {
  let found: unknown;
  let lineCount = 0;
  const take = (value: unknown): void => {
    if (value !== undefined && test(value)) found = value;
    if (found !== undefined || ++lineCount >= MOST_HEAD_LINES) throw new Error('The rest is not needed.');
  };
  await new RecordFile(file)
    .readNew({ record: ({ value }) => take(value), damaged: () => take(undefined), progress: () => {} })
    .catch(() => {});
  return found;
}
