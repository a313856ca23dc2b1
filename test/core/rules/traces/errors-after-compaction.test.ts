import { expect, test } from 'vitest';
import { FAILED, findingsOf, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('errors-after-compaction', trace);

function fail(session, count) {
  for (let n = 0; n < count; n++)
    session.tool('Bash', { command: `./try ${session.records.length}` }, 'Bad flag', FAILED);
  return session;
}
const run = (errorsBefore) =>
  work(
    fail(
      work(fail(started(), errorsBefore), 20 - errorsBefore)
        .reply()
        .compact('Sorting.'),
      4,
    ),
    6,
  ).reply();

test('gives the counts on both sides', async () => {
  expect((await check(run(1)))[0].message).toMatch(/4 of 10 tool calls failed.*against 1 of 20 elsewhere/);
});

test('a run that fails as often elsewhere', async () => {
  expect(await check(run(7))).toEqual([]);
});
