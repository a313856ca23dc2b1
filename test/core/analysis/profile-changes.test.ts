import { describe, expect, test } from 'vitest';
import { effectsOf } from '../../../src/core/analysis/profile/effects';
import { addSizeSavings } from '../../../src/core/analysis/replay/size-replay';
import { buildReplayView } from '../../../src/core/report/queries/replay-view';
import { effectWords } from '../../../src/core/wording/effects';
import { scratch } from '../../support/files';
import { started, work } from '../../support/findings';
import { paperRun, steps } from '../../support/paper-run';
import { profileOfSessions, scanOf } from '../../support/summaries';

describe('the replay by sizes agrees with the whole replay', () => {
  function savingsOf({ analysis }) {
    const sums = { cacheTtls: {}, compactions: {} };
    addSizeSavings(analysis.threads[0], () => sums);
    return sums;
  }

  test.each([
    ['pauses that an hour outlasts', [...steps(4), ...steps(3, { afterMinutes: 20, read: 0 })]],
    ['pauses that it does not', [...steps(4), ...steps(3, { afterMinutes: 61, read: 0 })]],
    ['no pauses', steps(9)],
  ])('on a longer lifetime, with %s', async (_, own) => {
    const run = paperRun(own);
    expect(savingsOf(run).cacheTtls['1h']).toBeCloseTo(
      (await buildReplayView(run, { cacheTtl: '1h' })).savedUsd,
      6,
    );
  });

  test.each([100_000, 200_000])('on compaction above %d', async (triggerTokens) => {
    const run = paperRun(steps(90, { tokens: 4000 }));
    const { savedUsd, savedRangeUsd } = await buildReplayView(run, {
      compact: { triggerTokens, summaryTokens: 3500 },
    });
    const whole = [savedRangeUsd[0], savedUsd, savedRangeUsd[1]];
    expect(savingsOf(run).compactions[triggerTokens]).toEqual(whole.map((usd) => expect.closeTo(usd, 1)));
  });
});

const run = (name, options = {}) => started({ name, sessionId: name, ...options });

test('a lifetime is advised only where it pays over all the runs', async () => {
  const paused = () => {
    const session = work(run('p', { unrecordedTokens: 60_000 }), 2);
    return session
      .wait(1200)
      .user('Go on.')
      .reply('Done.', { read: 0, write: session.storedTokens + 10 });
  };
  const busy = () => work(run('b'), 20, 200).reply();
  expect((await profileOfSessions([paused()])).changes).toMatchObject([
    { title: 'Use the 1h cache lifetime', isTradeOff: false },
  ]);
  expect((await profileOfSessions([paused(), busy()])).changes).toEqual([]);
});

describe('the runs before and after a change', () => {
  const DAY_S = 86_400;
  const changeAt = (days, agent = 'claude-code') => ({
    agent,
    title: 'Compact',
    timeMs: Date.UTC(2026, 9, 5 + days),
  });

  async function runsOf(beforeCount, afterCount) {
    const sessions = [
      ...Array.from({ length: beforeCount }, (_, n) => work(run(`b${n}-`), 4)),
      ...Array.from({ length: afterCount }, (_, n) =>
        work(
          run(`a${n}-`)
            .wait(3 * DAY_S)
            .user('Go on.'),
          2,
        ),
      ),
      work(work(run('across'), 1).wait(3 * DAY_S), 2),
    ];
    return (
      await scanOf([scratch(Object.fromEntries(sessions.map(({ records }, n) => [`${n}.jsonl`, records])))])
    ).runs();
  }

  test('are set side by side from five on each side, without a run that spans it', async () => {
    const [effect] = effectsOf([changeAt(2)], await runsOf(5, 5));
    expect(effect).toMatchObject({
      before: { runs: 5, calls: 4 },
      after: { runs: 5, calls: 2 },
      hasTooFewRuns: false,
    });
    expect(effectWords(effectsOf([changeAt(2)], await runsOf(5, 4))[0])).toBe(
      '5 runs before and 4 after: too few runs to tell.',
    );
  });

  test('are those of its agent, and are shared by changes that no run lies between', async () => {
    const effects = effectsOf(
      [changeAt(1), changeAt(2), changeAt(2, 'codex'), changeAt(9)],
      await runsOf(2, 1),
    );
    expect(effects.map(({ before, after }) => [before.runs, after.runs])).toEqual([
      [2, 1],
      [2, 1],
      [0, 0],
      [1, 0],
    ]);
  });
});
