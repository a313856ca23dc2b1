import { expect, test } from 'vitest';
import { activitiesOf } from '../../../src/core/analysis/activity/actions';
import { ceilingOf, tallyActions } from '../../../src/core/analysis/profile/ceiling';
import { paperRun } from '../../support/paper-run';

/** 150 tool calls, made in windows of 3,000, 4,000 and so on. Call 98 is the first at 100,000. */
const run = (fails) => [
  tallyActions(
    activitiesOf(
      paperRun(Array.from({ length: 150 }, (_, n) => ({ tokens: 900, isError: fails(n) }))).analysis,
    ),
    () => true,
  ),
];
const failsLate = run((n) => n >= 97 && n % 2 === 1);
const failsEvenly = run((n) => n % 10 === 0);
const neverFails = run(() => false);

test('finds the level from which trouble rises, with the counts', () => {
  const { ceiling, verdict, levels } = ceilingOf([failsLate, failsLate, failsLate], 'tokens');
  expect(ceiling).toBe(100_000);
  expect(verdict).toBe(
    'Trouble rises from 100k tokens: 81 of 159 (51%) tool calls failed or looped there, against 0 of 291 (0%) below.',
  );
  expect(levels.slice(-2)).toEqual([
    { label: '100k to 150k', runs: 3, toolCalls: 150, errors: 75, loops: 0, hasEnoughData: true },
    { label: '150k to 200k', runs: 3, toolCalls: 9, errors: 6, loops: 0, hasEnoughData: false },
  ]);
  expect(ceilingOf([failsLate, failsLate, failsLate], 'share').ceiling).toBe(0.1);
});

test('an even rate is no ceiling, and neither is one bad run', () => {
  expect(ceilingOf([failsEvenly, failsEvenly, failsEvenly], 'tokens').verdict).toMatch(
    /^No ceiling shows up to 100k tokens/,
  );
  expect(ceilingOf([failsLate, neverFails, neverFails], 'tokens').ceiling).toBeNull();
});

test('two runs are too little data, however clear', () => {
  expect(ceilingOf([failsLate, failsLate], 'tokens')).toMatchObject({
    ceiling: null,
    verdict: expect.stringMatching(/^Too little data/),
  });
  expect(ceilingOf([], 'share')).toMatchObject({ runs: 0, levels: [] });
});
