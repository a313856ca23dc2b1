import { expect, test } from 'vitest';
import { groupNear, markAfter, markNear } from '../../webview/parts/near-marks';

const marks = [10, 11, 12, 13, 40].map((call) => ({ call }));

test('marks are grouped only where they would cover each other', () => {
  expect(groupNear(marks, 3).map((group) => group.map(({ call }) => call))).toEqual([
    [10, 11, 12],
    [13],
    [40],
  ]);
  expect(groupNear(marks, 1)).toHaveLength(5);
});

test('stepping goes round, and snapping reaches only so far', () => {
  expect([0, 10, 13, 40].map((call) => markAfter(marks, call).call)).toEqual([10, 11, 40, 10]);
  expect([12.4, 36, 35].map((call) => markNear(marks, call, 4)?.call)).toEqual([12, 40, undefined]);
});
