import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WastePricer } from '../../../src/core/analysis/cost/waste';
import { ceilingOf } from '../../../src/core/analysis/profile/ceiling';
import { findCopies } from '../../../src/core/analysis/profile/copies';
import { costlyFilesOf } from '../../../src/core/analysis/profile/costly-files';
import { buildCallView } from '../../../src/core/report/queries/call-view';
import { buildOutputUse } from '../../../src/core/report/queries/output-use';
import { buildReplayView } from '../../../src/core/report/queries/replay-view';
import { suggestClearing } from '../../../src/core/report/queries/suggest-clearing';
import { runToFollow } from '../../../src/core/views/run';
import { daysOfCalls } from '../../../src/core/analysis/profile/days';
import { readAllTexts } from '../../../src/core/report/export/snapshot';
import { findSavings } from '../../../src/core/report/savings';
import { ruleLensWords } from '../../../src/core/wording/profile-rules';
import { ClaudeSession, toolUse } from '../../support/claude-session';
import { sessionOf } from '../../support/conduct';
import { edit, file } from '../../support/conduct-cases';
import { scratch } from '../../support/files';
import { started, work } from '../../support/findings';
import { paperRun, steps } from '../../support/paper-run';
import { profileOf } from '../../support/profile';
import { bans, testBothSides, times, wordFor } from '../../support/sides';
import { profileOfSessions, scanOf } from '../../support/summaries';

describe('a replay', () => {
  /** One result of 10,000 tokens is cut by `tokens`, in a run that costs about 5 cents. */
  async function isSame(tokens) {
    const view = await buildReplayView(paperRun(steps(1)), {
      caps: [{ tool: 'Bash', tokens: 10_000 - tokens }],
    });
    return view.verdict.startsWith('It costs the same');
  }
  const suggestedFor = (count, tokens) => suggestClearing(paperRun(steps(count, { tokens })), {});

  testBothSides([
    ['costs the same within half a percent', isSame, [50, true], [100, false]],
    [
      'tries every second clearing past 3,000 calls',
      async (n) => (await suggestedFor(n - 1, 10)).triedCount,
      [3000, 34],
      [3001, 7],
    ],
    [
      'suggests a clearing from its grid of shares of the peak',
      async (n) => {
        const { triggerTokens, clearAtLeastTokens } = (await suggestedFor(n, 3000)).clear;
        return [triggerTokens, clearAtLeastTokens];
      },
      [60, [38_000, 19_000]],
    ],
  ]);
});

describe('a view', () => {
  async function lastCallOf(...runSteps) {
    const { analysis } = await profileOf(sessionOf(runSteps).records);
    return buildCallView(analysis, { thread: 0, call: analysis.threads[0].calls.length - 1 });
  }
  const sink = (session) => work(session, 6, 400);
  const pinCount = async (given) =>
    (await lastCallOf('Hm?', (session) => work(session, 1, 400), given, sink)).pins.length;
  const brokenCount = async (count) =>
    (await lastCallOf(bans(count), ...times(count, (n) => edit(`src/${wordFor(n)}/a.ts`)))).brokenRules
      .length;
  const hasOutputUse = async (bytes) =>
    (await buildOutputUse(
      await profileOf(
        work(started(), 1)
          .reply('x '.repeat(bytes / 2))
          .user('Good.')
          .reply().records,
      ),
    )) !== null;
  function followedAfter(idleMs) {
    const runs = [
      { file: 'other', modifiedMs: idleMs },
      { file: 'shown', modifiedMs: 0 },
    ];
    return runToFollow(runs, 'shown', runs).file;
  }

  testBothSides([
    ['pins five rules', (n) => pinCount(bans(n)), [5, 5], [6, 5]],
    ['of which two from files', (n) => pinCount(file(bans(n).replaceAll('Never', 'NEVER'))), [2, 2], [3, 2]],
    ['lists three broken rules', brokenCount, [3, 3], [4, 3]],
    ['judges the use of output against 2 MB of replies', hasOutputUse, [1_990_000, true], [2_010_000, false]],
    ['leaves a run that has been idle for a minute', followedAfter, [60_000, 'shown'], [60_001, 'other']],
  ]);
});

describe('a profile', () => {
  const tally = (toolCalls, errors) => ({ toolCalls, errors, loops: 0, troubles: errors });
  /** Five runs, each with so many calls in a small window, none failing, and as many in a larger one. */
  const ceilingWith = (toolCalls, errors) =>
    ceilingOf(
      times(5, () => [{ tokens: [tally(toolCalls / 5, 0), tally(toolCalls / 5, errors / 5)] }]),
      'tokens',
    );
  async function callsOfCopies(idChars) {
    const copyAt = (seconds) => {
      const id = 'toolu_'.padEnd(idChars, 'x');
      return new ClaudeSession()
        .wait(seconds)
        .user('Go.')
        .reply([toolUse(id, 'Bash')], { message: { id: 'line-1' } }).records;
    };
    const runs = (await scanOf([scratch({ 'a.jsonl': copyAt(0), 'b.jsonl': copyAt(600) })])).runs();
    return runs.flatMap(({ days }) => days).reduce((sum, { totals }) => sum + totals.calls, 0);
  }
  const { records } = started().reply();
  const costlyCount = (count, tokens) =>
    costlyFilesOf([
      { days: [{ leaves: times(count, (n) => ['retrieved', '', `/depot/${n}.ts`, tokens, 0]) }] },
    ]).length;
  const runsBelow = async (depth) =>
    (await scanOf([scratch({ [`${'a/'.repeat(depth)}run.jsonl`]: records })])).runs().length;
  async function runsWrittenBefore(hours) {
    const folder = scratch({ 'run.jsonl': records });
    const time = new Date(Date.parse('2026-10-05') - hours * 3_600_000);
    utimesSync(join(folder, 'run.jsonl'), time, time);
    return (await scanOf([folder], { sinceDay: '2026-10-05' })).runs().length;
  }

  testBothSides([
    [
      'gives a rate from 50 tool calls',
      (n) => ceilingWith(n, 0).levels[0].hasEnoughData,
      [45, false],
      [50, true],
    ],
    [
      'has ten levels of fill',
      (scale) =>
        ceilingOf([[{ [scale]: times(11, () => tally(1, 0)) }]], scale)
          .levels.map(({ label }) => label.split(' ')[0])
          .join(' '),
      ['share', '0% 10% 20% 30% 40% 50% 60% 70% 80% 90%'],
      ['tokens', '0 10k 25k 50k 75k 100k 150k 200k 300k 500k'],
    ],
    ['finds a ceiling from 100 on each side', (n) => ceilingWith(n, 50).ceiling, [95, null], [100, 10_000]],
    [
      'if the rate rose in most runs',
      (calmCount) =>
        ceilingOf(
          [
            ...times(4, () => [{ tokens: [tally(50, 0), tally(50, 40)] }]),
            ...times(calmCount, () => [{ tokens: [tally(5, 0), tally(5, 0)] }]),
          ],
          'tokens',
        ).ceiling,
      [3, 10_000],
      [4, null],
    ],
    ['where the 99% intervals are apart', (n) => ceilingWith(100, n).ceiling, [10, null], [15, 10_000]],
    ["knows a copy by a tool call's id of 20 characters", callsOfCopies, [19, 2], [20, 1]],
    [
      'calls an unpriced file costly from two million tokens',
      (n) => costlyCount(1, n),
      [1_999_999, 0],
      [2_000_000, 1],
    ],
    ['names ten such files', (n) => costlyCount(n, 2e6), [10, 10], [11, 10]],
    [
      'puts a call in the band of its window',
      async (write) =>
        (await profileOfSessions([new ClaudeSession().user('Go.').reply('Done.', { write })])).windows[0]
          .fromTokens,
      [49_999, 0],
      [50_000, 50_000],
      [400_000, 400_000],
    ],
    ['searches a named folder eight deep', runsBelow, [8, 1], [9, 0]],
    ['reads a file that was written up to two days before its period', runsWrittenBefore, [47, 1], [49, 0]],
  ]);
});

test('a clearing among the savings frees at least half of its trigger', async () => {
  // One large result, which clearing drops without paying for a summary.
  const savings = await findSavings(paperRun([{ tokens: 95_000 }, ...steps(40, { tokens: 300 })]));
  expect(savings.map(({ policy }) => policy?.clear)).toMatchObject([
    { triggerTokens: 100_000, clearAtLeastTokens: 50_000 },
  ]);
});

test('an export holds 150 MB of text', async () => {
  const textsOf = (bytes) =>
    readAllTexts({ analysis: { trace: { blocks: [{ bytes }] } }, textsOf: async () => new Map() });
  expect(await textsOf(150e6)).toHaveLength(1);
  await expect(textsOf(150e6 + 1)).rejects.toThrow('over the limit');
});

test('a day may begin on any quarter of an hour', () => {
  vi.stubEnv('TZ', 'Asia/Kathmandu');
  onTestFinished(() => void vi.unstubAllEnvs());
  const calls = ['18:14', '18:15'].map((time) => ({ call: { timeMs: Date.parse(`2026-10-05T${time}Z`) } }));
  expect(daysOfCalls({ threads: [{ calls }] })).toEqual([['2026-10-05', '2026-10-06']]);
});

test('a lens speaks of 30 days', () => {
  expect(ruleLensWords({ keptRuns: 2, brokenRuns: 1 })).toBe('Kept in 2 runs · broken in 1 · 30 days');
});

test('waste is paid in full once, unless its first call read over half of it from cache', () => {
  function isPaidInFull(readTokens) {
    // The result of 10,000 tokens lies behind 3,100 others.
    const [thread] = paperRun([{}, { read: 3100 + readTokens }]).analysis.threads;
    return new WastePricer().price(thread, thread.calls[1].history.carried).costUsd > 0.03;
  }
  expect([5000, 5001].map(isPaidInFull)).toEqual([true, false]);
});

test('of two runs that share a call and began in the same minute, the one that ended later is the copy', () => {
  const runOf = (file, spanMs) => ({ file, spanMs, callKeys: [1] });
  const copyAt = (startMs) =>
    [...findCopies([runOf('long', [0, 9e6]), runOf('short', [startMs, 1e6])]).keys()][0].file;
  expect([59_999, 60_000].map(copyAt)).toEqual(['long', 'short']);
});
