import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeLabels } from '../../webview/inspector/map/label-places';

const band = (left, middle) => ({ chars: 30, left, right: 900, middle });

test('a label moves along its band to make room, and is left out where there is none', () => {
  const placed = placeLabels([band(0, 50), band(0, 55), { ...band(0, 52), right: 300 }], {
    width: 900,
    height: 300,
  });
  expect(placed.map(({ box }) => box.left)).toEqual([4, 231]);
});

test('labels stay inside the plot, and never cover each other', () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 120, max: 1600 }),
      fc.array(fc.tuple(fc.nat(900), fc.nat(300))),
      (width, places) => {
        const bands = places.map(([left, middle]) => band(left, middle));
        const boxes = placeLabels(bands, { width, height: 300 }).map(({ box }) => box);
        const covers = (a, b) =>
          Math.abs(a.top - b.top) < 16 && a.left < b.left + b.width && b.left < a.left + a.width;
        for (const box of boxes) {
          expect(box.left >= 0 && box.left + box.width <= width && box.top + 16 <= 300).toBe(true);
          expect(boxes.filter((other) => covers(box, other))).toEqual([box]);
        }
      },
    ),
  ));
