import { BARE_PARSE, CLI, timeNode } from '../support/measure.mjs';
import { megabytesOf } from '../support/scratch.mjs';
import { mb, ms, printTable, times, within } from '../support/tables.mjs';

export const title = 'The command line';

export const analyze = (file) => [CLI, 'analyze', file, '--json'];

export function run(scratch) {
  const [usual, large] = [scratch.usualTrace(), scratch.largeTrace()];
  const { home } = scratch;
  const [node, json, text] = timeNode([['-e', '0'], analyze(usual), [CLI, 'analyze', usual]], {
    home,
    rounds: 9,
  });
  const [parse, whole] = timeNode([[BARE_PARSE, large], analyze(large)], { home, rounds: 5 });
  const row = (name, own, baseName, base, limit, mostMegabytes = Infinity) => [
    name,
    ms(own.ms),
    `${baseName}, ${ms(base.ms)}`,
    within(limit, own.ms / base.ms, times),
    within(mostMegabytes, own.megabytes, mb),
    `${limit} ×${mostMegabytes < Infinity ? `, ${mb(mostMegabytes)}` : ''}`,
  ];
  printTable(
    ['Work', 'Time', 'Baseline', 'Ratio', 'Peak memory', 'Target'],
    [
      row(`\`analyze\`, ${mb(megabytesOf(usual))}`, text, '`node -e 0`', node, 7),
      row(`\`analyze --json\`, ${mb(megabytesOf(usual))}`, json, '`node -e 0`', node, 7),
      row(`\`analyze --json\`, ${mb(megabytesOf(large))}`, whole, 'Bare parse', parse, 1.85, 300),
    ],
  );
}
