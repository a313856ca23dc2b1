import * as traces from '../inputs/traces.mjs';
import { BARE_PARSE, timeNode } from '../support/measure.mjs';
import { filesOf, megabytesOf } from '../support/scratch.mjs';
import { IN_STEP, mb, ms, printTable, times, within } from '../support/tables.mjs';
import { analyze } from './analyze.mjs';

export const title = 'Other shapes';

const SHAPES = [
  ['20,000 calls in one window', traces.longThread, 20_000],
  ['500 sub-agents', traces.subAgents, 500],
  ['A request log that repeats its history', traces.requestLog, 200],
  ['One JSON document: a HAR', traces.archive, 200, '.har'],
  ['One JSON document: an array of requests', traces.requestArray, 200, '.json'],
  ['A Codex rollout', traces.rollout, 100],
  ['5,000 tools in each of 20 requests', traces.manyTools, 5000],
];

export function run(scratch) {
  const rows = SHAPES.map(([name, write, size, extension]) => {
    const [smallFile, file] = [size / 10, size].map((each) => scratch.input(write, each, extension));
    const programs = [analyze(smallFile), analyze(file), [BARE_PARSE, ...filesOf(file)]];
    const [small, large, parse] = timeNode(programs, { home: scratch.home, rounds: 3 });
    return [
      name,
      mb(megabytesOf(file)),
      ms(large.ms),
      times(large.ms / parse.ms),
      within(IN_STEP, large.ms / small.ms, times),
      `${mb(large.megabytes)} (${mb(parse.megabytes)})`,
      within(IN_STEP, large.megabytes / small.megabytes, times),
    ];
  });
  const head = [
    'Shape',
    'Size',
    'Time',
    'To a bare parse',
    'To a tenth of it',
    'Peak (bare parse)',
    'Peak to a tenth',
  ];
  printTable(head, rows);
}
