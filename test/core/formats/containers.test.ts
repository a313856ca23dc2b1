import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../support/files';
import { FORMAT_FIXTURES, recordsOf } from '../../support/format-fixtures';
import { profileFile, reportFrom } from '../../support/profile';

const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Lines, and ids that are made of them, differ with the layout. */
async function figuresOf(file) {
  const { totals, threads } = reportFrom(await profileFile(file));
  return { totals, layers: threads.map(({ calls }) => calls.map(({ layers }) => layers)) };
}

describe.each(FORMAT_FIXTURES)('$formatId: $name', ({ file, name }) => {
  const records = recordsOf(readFileSync(file));
  const items = records.length === 1 && Array.isArray(records[0]) ? records[0] : records;

  test.each([
    ['lines', asLines(items)],
    ['an array', JSON.stringify(items, null, 2)],
    ['an array on one line', JSON.stringify(items)],
  ])('gives the same figures as %s', async (_, text) => {
    const folder = scratch();
    cpSync(dirname(file), folder, { recursive: true });
    writeFileSync(join(folder, name), text);
    expect(await figuresOf(join(folder, name))).toEqual(await figuresOf(file));
  });
});
