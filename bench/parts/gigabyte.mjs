import { transcript } from '../inputs/traces.mjs';
import { timeNode } from '../support/measure.mjs';
import { mb, ms, printTable, times, within } from '../support/tables.mjs';
import { analyze } from './analyze.mjs';

export const title = 'A gigabyte';

export function run(scratch) {
  const programs = [100, 1000].map((megabytes) => analyze(scratch.input(transcript, megabytes)));
  const [small, large] = timeNode(programs, { home: scratch.home, rounds: 3 });
  const figures = [within(11, large.ms / small.ms, times), within(600, large.megabytes, mb)];
  printTable(
    ['Work', 'Time', 'Baseline', 'Ratio', 'Peak memory', 'Target'],
    [
      [
        '`analyze --json`, 1,000 MB',
        ms(large.ms),
        `The same at 100 MB, ${ms(small.ms)}`,
        ...figures,
        '11 ×, 600 MB',
      ],
    ],
  );
}
