import { expect, test } from 'vitest';
import { findingsOf, requestLog, started } from '../../../support/findings';

const check = (trace) => findingsOf('instruction-clash', trace);

const system = 'Always use pnpm to install packages.';

test('a prompt against the system prompt', async () => {
  const [finding] = await check(
    requestLog({ system, task: 'Weigh the crates. Never use pnpm to install packages.' }),
  );
  expect(finding.severity).toBe('warning');
  expect(finding.blockIds).toHaveLength(2);
  expect(finding.message).toContain(`“${system}” (system`);
});

test('orders on different things, or never in one window, do not clash', async () => {
  expect(await check(requestLog({ system, task: 'Never use pnpm to publish packages.' }))).toEqual([]);
  const session = started()
    .user(system)
    .reply()
    .compact('Sorting.')
    .user('Never use pnpm to install packages.')
    .reply();
  expect(await check(session)).toEqual([]);
});
