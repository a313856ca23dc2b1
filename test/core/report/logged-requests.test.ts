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

test('where later input is not recorded, it is unknown whether the task left the window', async () => {
  const generation = (number, input) => ({
    id: `g${number}`,
    traceId: 't',
    type: 'GENERATION',
    model: 'claude-sonnet-4-5',
    startTime: `2026-11-03T09:00:0${number}Z`,
    input,
    output: { role: 'assistant', content: `Step ${number}.` },
  });
  const observations = [generation(1, [user('Count the crates in the north shed.')]), generation(2, null)];
  const profile = await profileOf(JSON.stringify({ id: 't', observations }));
  const { items } = await answer(profile, 'instructions', { at: { thread: 0, call: 1 }, count: 9 });
  expect(items).toMatchObject([{ kind: 'task', standing: { place: 'unknown', isByCompaction: false } }]);
});
