import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withReread } from '../../src/engine/read/reread';
import { scratch } from '../support/files';
import { jsonLines } from '../support/json-lines';

/** Writes a record of each length, and gives the records with their sources. */
function written(file, lengths) {
  const records = lengths.map((length, index) => ({ file, index, text: 'é'.repeat(length) }));
  writeFileSync(file, jsonLines(records));
  let end = 0;
  return records.map((value, index) => {
    const byteLength = Buffer.byteLength(JSON.stringify(value));
    const source = { file, line: index + 1, byteOffset: end, byteLength };
    end += byteLength + 1;
    return { value, source };
  });
}

test('records of any size come back whole, in any order and from several files', () => {
  const lengths = fc.array(fc.constantFrom(0, 40, 9000, 33_000, 80_000), { minLength: 1, maxLength: 12 });
  const folder = scratch();
  return fc.assert(
    fc.asyncProperty(lengths, lengths, fc.array(fc.nat(), { maxLength: 30 }), (first, second, picks) => {
      const all = [...written(join(folder, 'a.jsonl'), first), ...written(join(folder, 'b.jsonl'), second)];
      return withReread([], async (reread) => {
        for (const { value, source } of picks.map((pick) => all[pick % all.length]))
          expect((await reread(source)).value).toEqual(value);
      });
    }),
    { numRuns: 20 },
  );
});

test('a record that the file no longer holds has no value', async () => {
  const file = join(scratch(), 'run.jsonl');
  const [, { source }] = written(file, [70_000, 40]);
  written(file, [40]);
  expect((await withReread([], (reread) => reread(source))).value).toBeUndefined();
});
