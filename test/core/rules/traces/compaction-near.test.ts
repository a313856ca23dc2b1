import { expect, test } from 'vitest';
import { findingsOf, started } from '../../../support/findings';

const check = (trace) => findingsOf('compaction-near', trace);

/** Grows by 2,000 tokens a call, in a window that compacts at 167,000. */
function grownTo(tokens, { calls = 10, stepTokens = 2000 } = {}) {
  const session = started({ model: 'claude-haiku-4-5' });
  for (let size = tokens - calls * stepTokens; size <= tokens; size += stepTokens)
    session.reply('On it.', { read: size - 2000, write: 2000 }).user('Go on.');
  return session;
}

test('counts the calls left at the recent pace', async () => {
  expect(await check(grownTo(151_000))).toMatchObject([
    { severity: 'warning', title: 'About 8 calls left until compaction' },
  ]);
  expect(await check(grownTo(60_000))).toEqual([]);
});

test.each([
  [147_000, {}, 'warning'],
  [146_000, {}, 'info'],
  [107_000, {}, 'info'],
  [106_000, {}, undefined],
  [151_000, { calls: 5 }, 'warning'],
  [151_000, { calls: 4 }, undefined],
  [101_000, { stepTokens: 5000 }, 'info'],
  [100_000, { stepTokens: 5000 }, undefined],
  [168_000, {}, 'warning'],
])('at %i tokens with %j, the finding is %s', async (tokens, pace, severity) => {
  expect((await check(grownTo(tokens, pace)))[0]?.severity).toBe(severity);
});

test('the pace is that of the last 20 calls', async () => {
  expect((await check(grownTo(151_000, { calls: 40 })))[0].message).toContain('over the last 20 calls');
});
