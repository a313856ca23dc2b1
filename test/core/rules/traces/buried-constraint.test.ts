import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../../src/core/model/settings';
import { ClaudeSession, filler } from '../../../support/claude-session';
import { reportOf } from '../../../support/profile';

const RULE = "Don't touch the weighing module.";

function longRun(reads = 6) {
  const session = new ClaudeSession().user(`Sort the parcels. ${RULE}`);
  for (let n = 0; n < reads; n++)
    session.tool('Read', { file_path: `/depot/${n}.ts` }, filler(400, `crate ${n}`));
  return session;
}

const warningsOf = async (session, settings = {}) =>
  (await reportOf(session.reply().records, { settings })).findings.filter(
    ({ rule, severity }) => rule === 'buried-constraint' && severity === 'warning',
  );

test('a rule far from both ends is quoted, with its line and the call at which it sank', async () => {
  const [finding] = await warningsOf(longRun());
  expect(finding).toMatchObject({ line: 1, restatement: `Reminder, this still holds: ${RULE}` });
  expect(finding.message).toMatch(/tokens from the end .* It sank at call 4\./);
});

test('a short window has no middle', async () => {
  expect(await warningsOf(longRun(1))).toEqual([]);
});

test('the thresholds are settings', async () => {
  const position = { ...DEFAULT_SETTINGS.position, farFromEndTokens: 90_000 };
  expect(await warningsOf(longRun(), { position })).toEqual([]);
});

test('a restatement near the end lifts a rule, but naming its subject does not', async () => {
  const lastCallOf = async (words) => (await warningsOf(longRun().reply().user(words)))[0].at.call;
  expect(await lastCallOf('Remember: never touch the weighing module.')).toBe(6);
  expect(await lastCallOf('Is the weighing module slow?')).toBe(7);
});
