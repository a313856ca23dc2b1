import { expect, test } from 'vitest';
import { findingsOf, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('stale-plan', trace);

const plan = (session, status) =>
  session.tool('TodoWrite', { todos: [{ content: 'Weigh the crates', status }] }, 'Noted.');
const later = (session) => work(session, 20, 80);

test('an open plan far from the end', async () => {
  expect((await check(later(plan(started(), 'pending')).reply()))[0].message).toMatch(
    /at call 2 has 1 open step.*from the end/,
  );
});

test('a notes file with an open box', async () => {
  const session = started().tool(
    'Write',
    { file_path: '/depot/PLAN.md', content: '- [ ] Weigh\n- [x] Count' },
    'Created.',
  );
  expect(await check(later(session).reply())).toHaveLength(1);
});

test('a plan that is done, or was just recited', async () => {
  expect(await check(later(plan(started(), 'completed')).reply())).toEqual([]);
  expect(await check(plan(later(plan(started(), 'pending')), 'pending').reply())).toEqual([]);
});

test('a list whose last step was then ticked off by itself', async () => {
  const session = plan(started(), 'in_progress').tool(
    'TaskUpdate',
    { taskId: '1', status: 'completed' },
    'Noted.',
  );
  expect(await check(later(session).reply())).toEqual([]);
});
