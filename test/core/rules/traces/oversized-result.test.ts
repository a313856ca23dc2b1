import { expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import { findingsOf, read, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('oversized-result', trace);

test('ranks by what it cost to carry, not by size', async () => {
  const session = work(read(started(), 'early.ts', filler(700, 'early')), 60);
  const findings = await check(work(read(session, 'late.ts', filler(900, 'late')), 2).reply());
  expect(findings.map(({ title }) => title.replace('Oversized result: ', ''))).toEqual([
    '“Read early.ts”',
    '“Read late.ts”',
  ]);
  expect(findings[0].message).toContain('which 64 calls carried');
});

test('a middling result is not oversized', async () => {
  expect(await check(work(read(started(), 'sort.ts', filler(300)), 60).reply())).toEqual([]);
});
