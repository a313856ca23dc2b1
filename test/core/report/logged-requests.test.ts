import { expect, test } from 'vitest';
import { answer } from '../../../src/core/report/queries';
import { profileOf } from '../../support/profile';

const user = (content) => ({ role: 'user', content });

test("a framework's own prompt is no request of the user's", async () => {
  const first = [user('Count the crates.')];
  const second = [
    ...first,
    { role: 'assistant', content: 'Plan: count.' },
    user('Now proceed and carry out this plan.'),
  ];
  const profile = await profileOf(
    [first, second].map((messages) => ({ request: { model: 'gpt-4o', messages } })),
  );
  const { items } = await answer(profile, 'tasks', { isRanked: false, count: 9 });
  expect(items.map(({ request, spend }) => [request, spend.totals.calls])).toEqual([
    ['Count the crates.', 2],
  ]);
});
