import { expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import { findingsOf, read, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('duplicate-content', trace);

const once = () => work(read(started(), 'sort.ts', filler(100)), 1);

test('the second copy is the waste', async () => {
  const [finding] = await check(work(read(once(), 'sort.ts', filler(100)), 10).reply());
  expect(finding.message).toMatch(/entered at call 4, while the same text from call 2 was still/);
  expect(finding.line).toBe(7);
});

test('a copy after the first has left is none', async () => {
  expect(
    await check(work(read(once().reply().compact('Sorting.'), 'sort.ts', filler(100)), 10).reply()),
  ).toEqual([]);
});
