import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countText } from '../../../src/core/tokens/count';
import { measureText } from '../../../src/core/tokens/estimate';
import { Cutter, MAX_PIECE_BYTES } from '../../../src/core/tokens/pieces';
import { SAMPLES } from './samples';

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

  it('is cut into pieces that leave out nothing but single spaces between words', () => {
    const cutter = new Cutter();
    fc.assert(
      fc.property(anyText, (text) => {
        const bytes = Buffer.from(text);
        let end = 0;
        cutter.open(bytes, bytes.length);
        for (let count = cutter.next(); count > 0; count = cutter.next()) {
          for (let index = 0; index < count; index++) {
            expect(['', ' ']).toContain(bytes.toString('latin1', end, cutter.startOf(index)));
            expect(cutter.endOf(index) - end).toBeLessThanOrEqual(MAX_PIECE_BYTES);
            end = cutter.endOf(index);
          }
        }
        expect(end).toBe(bytes.length);
      }),
      { numRuns: 30 },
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

const errorOf = (value, truth) => Math.abs(value / truth - 1);

// The fit is looser for o200k, which has an exact counter wherever a count is shown as one.
const TOLERANCES = { claudeOld: 0.06, claudeNew: 0.06, o200k: 0.1 };

// The true counts are those of the reference counter in scripts/estimator/counters.ts.
it.each([
  ['prose', 92, 132, 82],
  ['code', 439, 571, 356],
  ['json', 271, 287, 238],
  ['log', 410, 499, 389],
  ['russian', 116, 116, 77],
  ['chinese', 116, 115, 89],
])('comes near the true counts of %s', (name, ...truths) => {
  const measure = measureText(SAMPLES[name]);
  VOCABULARIES.forEach((vocabulary, at) =>
    expect(errorOf(measure[vocabulary], truths[at])).toBeLessThan(TOLERANCES[vocabulary]),
  );
});

it('keeps its tables under 2 MB', () => {
  expect(statSync('src/core/tokens/estimator.bin').size).toBeLessThan(2e6);
});

describe('awkward text', () => {
  it('that spells a special token is ordinary text', async () => {
    expect(await countText('<|endoftext|>', 'gpt-5')).toEqual({ tokens: 7, basis: 'counted' });
  });

  it.each(['gpt-5', 'claude-opus-5'])(
    'with a lone surrogate counts as its replacement, for %s',
    async (model) => {
      expect(await countText('a \ud83d b', model)).toEqual(await countText('a \ufffd b', model));
    },
  );

  it.each([
    ['a', 1 / 3],
    [' ', 1 / 16],
    ['=', 1 / 64],
    ['7', 1 / 3],
    ['\ufffd', 1],
    ['😀', 2],
  ])('of a million times "%s" is counted at its rate', (character, rate) => {
    expect(errorOf(measureText(character.repeat(1e6)).claudeOld, rate * 1e6)).toBeLessThan(0.1);
  });

  it('of 10 MB of base64 is counted at its rate', () => {
    const text = createHash('shake256', { outputLength: 7.5e6 }).update('seed').digest('base64');
    const { claudeOld, claudeNew, bytes } = measureText(text);
    expect(bytes).toBe(1e7);
    expect(errorOf(claudeOld, 8.68e6)).toBeLessThan(0.02);
    expect(errorOf(claudeNew, 9.49e6)).toBeLessThan(0.02);
  });
});

it('gives Gemini a token for each digit', async () => {
  const tokens = async (text) => (await countText(text, 'gemini-3-flash')).tokens;
  expect((await tokens('order 123456789')) - (await tokens('order 1'))).toBe(8);
});
