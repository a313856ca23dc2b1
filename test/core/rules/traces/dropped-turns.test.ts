import { expect, test } from 'vitest';
import { findingsOf, requestLog, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('dropped-turns', trace);

const calls = Array(10).fill('weigh');

test('a sliding window', async () => {
  const findings = await check(
    requestLog({
      calls,
      change: (messages) => (messages.length > 9 ? [messages[0], ...messages.slice(-8)] : messages),
    }),
  );
  expect(findings).toHaveLength(1);
  expect(findings[0].message).toMatch(/^At call 6 and 5 later calls, older turns left/);
});

test("an agent's own summary takes their place", async () => {
  const summary = { role: 'user', content: 'So far the first two crates were weighed.' };
  const change = (messages, index) => (index < 8 ? messages : [messages[0], summary, ...messages.slice(5)]);
  expect(await check(requestLog({ calls, change }))).toEqual([]);
});

test('a compaction is no such drop', async () => {
  expect(await check(work(started(), 10, 10).reply().compact('Sorting.').reply())).toEqual([]);
});
