import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { measureText } from '../../../src/core/tokens/estimate';

const VOCABULARIES = ['claudeOld', 'claudeNew', 'o200k'] as const;

const codeUnit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
const fragment = fc.oneof(codeUnit, fc.constantFrom(' ', '\n', "'", 'the', 'Path', '42', '中', '😀', '\0'));
/** Runs make pieces that cross the cutter's windows. */
const run = fc.tuple(fragment, fc.integer({ min: 1, max: 300 })).map(([text, times]) => text.repeat(times));
const anyText = fc
  .array(fc.oneof({ arbitrary: fragment, weight: 20 }, { arbitrary: run, weight: 1 }), { size: 'large' })
  .map((parts) => parts.join(''));

describe('any text', () => {
  it('is nothing when empty', () => {
    expect(measureText('')).toEqual({ claudeOld: 0, claudeNew: 0, o200k: 0, bytes: 0, hash: 0 });
  });

  it('has its UTF-8 length, and finite counts that are not negative', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        const measure = measureText(text);
        expect(measure.bytes).toBe(Buffer.byteLength(text));
        for (const name of VOCABULARIES) {
          expect(measure[name]).toBeGreaterThanOrEqual(0);
          expect(measure[name]).toBeLessThan(Infinity);
        }
      }),
    );
  });

  it('is measured the same whatever was measured before', () => {
    fc.assert(
      fc.property(anyText, anyText, (text, other) => {
        const first = measureText(text);
        measureText(other);
        expect(measureText(text)).toEqual(first);
      }),
    );
  });

  it('changes its hash when a character is added, or two parts change places', () => {
    fc.assert(
      fc.property(anyText, fragment, anyText, (head, middle, tail) => {
        const { hash } = measureText(head + tail);
        expect(measureText(head + middle + tail).hash).not.toBe(hash);
        expect(measureText(tail + head).hash === hash).toBe(tail + head === head + tail);
      }),
    );
  });
});
