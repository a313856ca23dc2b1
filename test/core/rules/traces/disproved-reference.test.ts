import { expect, test } from 'vitest';
import { toolUse } from '../../../support/claude-session';
import { FAILED, findingsOf, started } from '../../../support/findings';

const check = (trace) => findingsOf('disproved-reference', trace);

const miss = (session) =>
  session.tool('Read', { file_path: '/depot/src/scales.ts' }, 'File does not exist.', FAILED);

test('a missing file that is asked for again and again', async () => {
  const [finding] = await check(miss(miss(miss(started()))).reply());
  expect(finding).toMatchObject({ severity: 'warning', remedyKind: 'write', line: 4 });
  expect(finding.message).toMatch(/call 2 showed that “\/depot\/src\/scales.ts”.*2 later calls/);
});

test('a missing command and a missing symbol', async () => {
  const session = started();
  for (const flag of ['-a', '-b'])
    session.tool('Bash', { command: `weigh ${flag}` }, 'bash: weigh: command not found', FAILED);
  for (const n of [1, 2])
    session.tool(
      'Bash',
      { command: `python -c "from depot import tare; tare(${n})"` },
      "ImportError: cannot import name 'tare'",
      FAILED,
    );
  expect((await check(session.reply())).map(({ title }) => title)).toEqual([
    'Missing command still in use: “weigh”',
    'Missing symbol still in use: “tare”',
  ]);
});

test('a summary that keeps the path, unless it says that the file is missing', async () => {
  const summed = (summary) => miss(started()).reply().compact(summary).reply();
  expect((await check(summed('The weights come from src/scales.ts.')))[0].message).toContain(
    'summary still names it',
  );
  expect(await check(summed('src/scales.ts does not exist.'))).toEqual([]);
});

test('a file that has since been written is no longer disproved', async () => {
  const session = miss(started()).tool('Write', { file_path: '/depot/src/scales.ts' }, 'Created.');
  expect(await check(session.reply().compact('The weights come from src/scales.ts.').reply())).toEqual([]);
});

test('calls that were sent together could not know', async () => {
  const input = { file_path: '/depot/src/scales.ts' };
  const session = started().reply([toolUse('a', 'Read', input), toolUse('b', 'Read', input)]);
  for (const id of ['a', 'b']) session.result(id, 'File does not exist.', FAILED);
  expect(await check(session.reply())).toEqual([]);
});
