import { expect, test } from 'vitest';
import { findingsOf, started } from '../../support/findings';

const check = (trace) => findingsOf('dropped-constraint', trace);

const summed = (summary) =>
  started().user('Never touch the billing tables.').reply().compact(summary).reply();

test('a constraint that the summary leaves out, ready to say again', async () => {
  const [finding] = await check(summed('The shelves are half sorted.'));
  expect(finding).toMatchObject({
    line: 2,
    restatement: 'Reminder, this still holds: Never touch the billing tables.',
  });
});

test('one that the summary keeps', async () => {
  expect(await check(summed('The user said not to touch the billing tables.'))).toEqual([]);
});
