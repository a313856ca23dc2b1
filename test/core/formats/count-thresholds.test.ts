import { describe, vi } from 'vitest';
import { ExactCounts } from '../../../src/core/formats/reader/exact-counts';
import { testBothSides } from '../../support/sides';

// Really counting this much takes seconds.
vi.mock('../../../src/core/tokens/exact', () => ({ loadCounter: async () => () => 7 }));
vi.mock('../../../src/core/tokens/pdf', () => ({
  pdfTokens: async () => ({ claudeOld: 7, claudeNew: 7, o200k: 7 }),
}));

describe('a trace is counted exactly', () => {
  /** Whether the last character of so many, in a block of its own, is still counted. */
  const isLastCounted = (countOf) => async (chars) => {
    const [counts, last] = [new ExactCounts(), {}];
    const add = (block, text) => counts.add(block, text, 0, countOf(text));
    add({}, 'x'.repeat(chars - 1));
    add(last, 'x');
    await counts.settle();
    return 'size' in last;
  };

  testBothSides([
    [
      'for 8 million characters of text',
      isLastCounted(() => ({ encoding: 'o200k_base' })),
      [8_000_000, true],
      [8_000_001, false],
    ],
    [
      'and 48 million of PDFs',
      isLastCounted((base64) => ({ base64, rule: {} })),
      [48_000_000, true],
      [48_000_001, false],
    ],
  ]);
});
