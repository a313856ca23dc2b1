import { expect, test } from 'vitest';
import { findingsOf, started } from '../../../support/findings';

const check = (trace) => findingsOf('compaction-near', trace);

/** Grows by 2,000 tokens a call, in a window that compacts at 167,000. */
function grownTo(tokens) {
  const session = started({ model: 'claude-haiku-4-5' });
  for (let size = tokens - 20_000; size <= tokens; size += 2000)
    session.reply('On it.', { read: size - 2000, write: 2000 }).user('Go on.');
  return session;
}

test('counts the calls left at the recent pace', async () => {
  expect(await check(grownTo(151_000))).toMatchObject([
    { severity: 'warning', title: 'About 8 calls left until compaction' },
  ]);
  expect(await check(grownTo(60_000))).toEqual([]);
});
