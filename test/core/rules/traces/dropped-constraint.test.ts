import { expect, test } from 'vitest';
import { findingsOf, started, work } from '../../../support/findings';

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

test('is not also reported as buried', async () => {
  const session = work(work(started(), 1, 300).user('Never touch the billing tables.'), 10, 300).reply();
  const buried = async () =>
    (await findingsOf('buried-constraint', session)).filter(({ title }) => title.includes('billing'));
  expect(await buried()).not.toEqual([]);
  session.compact('Sorting.').reply();
  expect(await buried()).toEqual([]);
});
