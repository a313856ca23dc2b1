import { expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import { findingsOf, read, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('reread-after-compaction', trace);

const readAll = (session, files) => files.reduce((so, file) => read(so, file, filler(100, file)), session);
const compacted = () => readAll(started(), ['a.ts', 'b.ts']).reply().compact('Sorting.');

test('dropped files that are read again at once', async () => {
  expect((await check(readAll(compacted(), ['a.ts', 'b.ts']).reply()))[0].message).toMatch(
    /before call 4, the agent read [ab].ts, [ab].ts again/,
  );
});

test('other files, or much later', async () => {
  expect(await check(readAll(compacted(), ['c.ts', 'd.ts']).reply())).toEqual([]);
  expect(await check(readAll(work(compacted(), 20), ['a.ts', 'b.ts']).reply())).toEqual([]);
});
