import { expect, test } from 'vitest';
import { activitiesOf } from '../../../src/core/analysis/activity/actions';
import { filterLog } from '../../../src/core/analysis/activity/log-filter';
import { findLoops } from '../../../src/core/analysis/activity/loops';
import { findSearches } from '../../../src/core/analysis/activity/searches';
import { findToolOverlaps } from '../../../src/core/analysis/activity/tool-overlap';
import { filler, toolUse } from '../../support/claude-session';
import { FAILED, findingsOf, read, started, work } from '../../support/findings';
import { profileOf } from '../../support/profile';

// Each threshold, with a case on either side of it.

const activityOf = async (session) => activitiesOf((await profileOf(session.reply().records)).analysis)[0];
const log = (routine, other = 0) => `${'PASS shelf\n'.repeat(routine)}${'a shelf\n'.repeat(other)}`;
const sides = (values, measure) => Promise.all(values.map(measure));

test('a log has 30 lines, half of them routine', () => {
  expect([log(29), log(30), log(19, 21), log(20, 20)].map((text) => filterLog(text) !== null)).toEqual([
    false,
    true,
    false,
    true,
  ]);
});

test('its filter keeps five closing lines, and two before a failure and six after, within 240 characters', () => {
  const kept = (line) => filterLog(`${log(20)}${line}\n${log(20)}`).keptLines;
  expect([kept('failed'.padStart(240)), kept('failed'.padStart(241))]).toEqual([5 + 2 + 1 + 6, 5]);
});

async function loopCount(rounds, between) {
  const session = started();
  for (let round = 0; round < rounds; round++)
    work(session.tool('Bash', { command: 'make' }, 'No.', FAILED), between);
  return findLoops((await activityOf(session)).actions).length;
}

test('a loop has three rounds, at most eight actions apart', async () => {
  expect([
    await loopCount(2, 0),
    await loopCount(3, 0),
    await loopCount(3, 7),
    await loopCount(3, 8),
  ]).toEqual([0, 1, 1, 0]);
});

async function searchCount({ searches = 9, reads = 0, lines = 200, calls = searches }) {
  const session = started();
  for (let call = 0; call < calls; call++) {
    const ids = Array.from({ length: searches }, (_, n) => `g${n}`).filter((_, n) => n % calls === call);
    session.reply(ids.map((id) => toolUse(id, 'Grep', { pattern: id })));
    for (const id of ids) session.result(id, filler(lines, id));
  }
  for (let n = 0; n < reads; n++) read(session, `${n}.ts`, filler(lines, `file ${n}`));
  return findSearches(await activityOf(session)).length;
}

test.each([
  ['eight reads', { searches: 7 }, { searches: 8 }],
  ['three calls', { calls: 2 }, { calls: 3 }],
  ['a third of searches', { searches: 3, reads: 7 }, { searches: 3, reads: 6 }],
  ['15,000 tokens', { lines: 70 }, { lines: 100 }],
])('a search needs %s', async (_, under, over) => {
  expect(await sides([under, over], searchCount)).toEqual([0, 1]);
});

test('equal descriptions overlap from 16 characters', () => {
  const count = (chars) =>
    findToolOverlaps(['a', 'b'].map((name) => ({ name, description: 'x'.repeat(chars) }))).length;
  expect([count(15), count(16)]).toEqual([0, 1]);
});

test('files count as read again from two, within 15 calls', async () => {
  const count = async ([files, wait]) => {
    const readAll = (session) =>
      ['a', 'b'].slice(0, files).reduce((all, name) => read(all, `${name}.ts`, filler(300, name)), session);
    const session = readAll(work(readAll(started()).reply().compact('Sorting.'), wait));
    return (await findingsOf('reread-after-compaction', work(session, 3).reply())).length;
  };
  expect(
    await sides(
      [
        [1, 0],
        [2, 13],
        [2, 14],
      ],
      count,
    ),
  ).toEqual([0, 1, 0]);
});

test('a plan is stale from 15 calls', async () => {
  const count = async (calls) => {
    const session = started().tool(
      'TodoWrite',
      { todos: [{ content: 'Weigh', status: 'pending' }] },
      'Noted.',
    );
    return (await findingsOf('stale-plan', work(session, calls, 100).reply())).length;
  };
  expect(await sides([14, 15], count)).toEqual([0, 1]);
});

test('a result is oversized from 10,000 tokens', async () => {
  const count = async (lines) =>
    (await findingsOf('oversized-result', work(work(started(), 1, lines), 3).reply())).length;
  expect(await sides([400, 520], count)).toEqual([0, 1]);
});
