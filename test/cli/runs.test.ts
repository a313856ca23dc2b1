import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ctxprof } from '../support/cli';
import { FIXTURES } from '../support/format-fixtures';

const FILE = join(FIXTURES, 'messages/many-runs.json');
const SECOND_TASK = 'May I bring a bicycle?';

test('without --run, run 1 is shown with the number of runs', () => {
  expect(ctxprof(['analyze', FILE]).stdout).toContain('Run 1 of 2 in this file');
  expect(JSON.parse(ctxprof(['analyze', FILE, '--json']).stdout).runs).toEqual({
    shown: 1,
    titles: ['Task 0, trial 0: When is the last boat to Skarvik?', `Task 1, trial 0: ${SECOND_TASK}`],
  });
});

test.each(['analyze', 'window'])('%s takes another with --run', (command) => {
  expect(ctxprof([command, FILE, '--run', '2']).stdout).toContain(SECOND_TASK);
});

test('compare takes a run for each side', () => {
  const { a, b } = JSON.parse(ctxprof(['compare', FILE, FILE, '--run', '2,1', '--json']).stdout);
  expect([a.title, b.title]).toEqual([SECOND_TASK, 'When is the last boat to Skarvik?']);
});

test.each([
  ['3', 'there is no run 3. The file holds 2 runs'],
  ['0', 'Runs count from 1'],
])('--run %s is refused', (run, words) => {
  const { status, stderr } = ctxprof(['simulate', FILE, '--run', run]);
  expect(status).toBe(2);
  expect(stderr).toContain(words);
});
