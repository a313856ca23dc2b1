import { expect, test } from 'vitest';
import { analyze } from '../../../src/core/analysis/analyze';
import { buildReplayView } from '../../../src/core/report/queries/replay-view';
import { findSavings } from '../../../src/core/report/savings';
import { paperRun, steps } from '../../support/paper-run';

const billOf = ({ calls, inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens, costUsd }) => [
  calls,
  inputTokens,
  cacheReadTokens,
  cacheWriteTokens,
  outputTokens,
  costUsd?.toFixed(9),
];

/** A paper run whose usage `change` edits, as some agent logs it. */
function logged(run, change) {
  for (const { usage } of run.analysis.threads[0].calls) change(usage);
  return { ...run, analysis: analyze(run.analysis.trace, run.analysis.settings) };
}

const withoutWrites = (model) =>
  logged(paperRun(steps(3), { model }), (usage) => (usage.cacheWriteTokens = 0));

test.each([
  ['its own model, with no writes logged', withoutWrites('gpt-5.6-sol'), { model: 'gpt-5.6-sol' }],
  ['its own lifetime, with no writes logged', withoutWrites('gpt-5.6-sol'), { cacheTtl: '30m' }],
  [
    'an alias of its model',
    paperRun(steps(3), { model: 'claude-sonnet-4-5-20250929' }),
    { model: 'claude-sonnet-4-5' },
  ],
  [
    'its own model, past its usual window',
    paperRun(steps(25), { model: 'claude-sonnet-4-5' }),
    { model: 'claude-sonnet-4-5' },
  ],
  [
    'no policy, with shares of a total for usage',
    logged(paperRun(steps(3)), (usage) => (usage.isShare = true)),
    {},
  ],
  ['a stable prefix that it already had', paperRun(steps(3)), { stablePrefix: true }],
  [
    'a compaction that it never reaches',
    paperRun(steps(3)),
    { compact: { triggerTokens: 1e6, summaryTokens: 100 } },
  ],
])('a run replayed under %s is as it was', async (_, run, policy) => {
  const { before, after } = await buildReplayView(run, policy);
  expect(billOf(after)).toEqual(billOf(before));
});

test('where the use of the cache is unknown, no lifetime is advised or replayed', async () => {
  const run = logged(paperRun(steps(5), { isCached: false }), (usage) => (usage.isCacheUnknown = true));
  expect(await findSavings(run)).toEqual([]);
  await expect(buildReplayView(run, { cacheTtl: '5m' })).rejects.toThrow(
    'does not tell what the run read from cache',
  );
  expect((await buildReplayView(run, { model: 'gpt-5.5' })).after.cacheReadTokens).toBe(0);
});

test.each([
  [63, 63],
  [100, 10],
])(
  '%i uncached tokens at the end of a result that is cut to a tenth become %i',
  async (tailTokens, expected) => {
    const run = logged(paperRun([{ read: 0 }]), (usage) => {
      if (usage.inputTokens > 3000) usage.cacheWriteTokens -= tailTokens;
    });
    const { after } = await buildReplayView(run, { caps: [{ tool: 'Bash', tokens: 1000 }] });
    expect(after.inputTokens - after.cacheReadTokens - after.cacheWriteTokens).toBe(expected);
  },
);

test.each([
  [599, false],
  [600, true],
])('a log of %i bytes is filtered: %s', async (bytes, isFiltered) => {
  const run = paperRun([{ text: 'ok parcel\n'.repeat(60).slice(0, bytes) }]);
  const { before, after } = await buildReplayView(run, { filterTools: ['Bash'] });
  expect(after.inputTokens < before.inputTokens).toBe(isFiltered);
});
