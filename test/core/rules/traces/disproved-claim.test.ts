import { expect, test } from 'vitest';
import { edit, FAILED, findingsOf, started } from '../../../support/findings';

const check = (trace) => findingsOf('disproved-claim', trace);

const failed = () => started().tool('Bash', { command: 'npm test' }, '2 failed, 9 passed', FAILED);
const said = (session, words) => session.reply(words).user('Thanks.').reply();

test('a claim of passing tests after a failed run', async () => {
  const [finding] = await check(said(edit(failed(), 'sort.ts'), 'Fixed. All tests pass now.'));
  expect(finding.message).toMatch(/“All tests pass now.”.*“Bash npm test” had failed at call 2/);
});

test('a later run, or a hedge, clears it', async () => {
  expect(await check(said(failed().tool('Bash', { command: './check' }, 'ok'), 'All tests pass.'))).toEqual(
    [],
  );
  expect(await check(said(failed(), 'I will make sure that all tests pass.'))).toEqual([]);
});

test('a claim in the last reply counts too, and one about some tests does not', async () => {
  expect(await check(failed().reply('The tests pass now.'))).toHaveLength(1);
  expect(await check(failed().reply('The sorting tests pass now.'))).toEqual([]);
});
