import { expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import { findingsOf, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('noisy-log', trace);

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n));
const printed = (output) =>
  work(started().tool('Bash', { command: 'pytest -v' }, output.join('\n')), 10).reply();

test('gives what a filter for failures would leave', async () => {
  const log = lines(300, (n) => `tests/test_shelf.py::test_weight_${n} ${n === 100 ? 'FAILED' : 'PASSED'}`);
  const [finding] = await check(printed(log));
  // The failure, two lines before it, six after it, and the last five.
  expect(finding.message).toMatch(/printed 300 lines.*would leave 14 lines/);
});

test('prose is no log, and a log of failures has nothing to filter', async () => {
  expect(await check(printed([filler(300)]))).toEqual([]);
  expect(await check(printed(lines(300, (n) => `10:00:00 ERROR shelf ${n} is over its weight`)))).toEqual([]);
});
