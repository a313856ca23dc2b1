import { expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import { edit, findingsOf, read, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('stale-file-copy', trace);

const old = () => read(started(), 'sort.ts', filler(100, 'old'));

test('only the calls that held both copies are priced', async () => {
  const [finding] = await check(
    work(read(edit(old(), 'sort.ts'), 'sort.ts', filler(100, 'new')), 19).reply(),
  );
  expect(finding.message).toMatch(/read at call 2, changed, and read again at call 4.*for 20 calls/);
  expect(finding.costUsd).toBeCloseTo(finding.tokens * 20 * 0.3e-6, 6);
});

test('a read through the shell counts too', async () => {
  const session = started();
  for (const age of ['old', 'new'])
    session.tool('Bash', { command: "sed -n '1,100p' src/sort.ts" }, filler(100, age));
  expect((await check(work(session, 20).reply()))[0].title).toBe('Stale copy of “sort.ts”');
});

test('a part does not replace the whole, and a compacted copy is gone', async () => {
  const part = read(edit(old(), 'sort.ts'), 'sort.ts', filler(30, 'new'), { offset: 10, limit: 30 });
  expect(await check(work(part, 20).reply())).toEqual([]);
  const compacted = read(edit(old(), 'sort.ts').reply().compact('Sorting.'), 'sort.ts', filler(100, 'new'));
  expect(await check(work(compacted, 20).reply())).toEqual([]);
});
