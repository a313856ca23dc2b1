// Turns labelled pieces into the two tables that the estimator loads.
import { FEATURE_SLOTS } from '../../src/core/tokens/features';
import { bucketOf, DICTIONARY_BUCKETS, packEntry, packWeights } from '../../src/core/tokens/tables';
import type { Piece } from './label';
import type { Random } from './random';
import { fitFeatures, type Model } from './regress';

export function fitTables(pieces: Piece[], random: Random): { dictionary: string; features: string } {
  const model = fitFeatures(pieces, random);
  return { dictionary: toBase64(fillDictionary(pieces)), features: toBase64(packModel(model)) };
}

/** The most important pieces of each bucket get its two cells. */
function fillDictionary(candidates: Piece[]): Int32Array {
  const cells = new Int32Array(DICTIONARY_BUCKETS * 2);
  for (const { key, tokens } of candidates.toSorted((a, b) => b.importance - a.importance)) {
    const bucket = bucketOf(key);
    const free = cells[bucket] === 0 ? bucket : bucket + 1;
    if (cells[free] === 0) cells[free] = packEntry(key, ...tokens) ?? 0;
  }
  return cells;
}

function packModel(weights: Model): Int32Array {
  return Int32Array.from({ length: FEATURE_SLOTS }, (_, slot) =>
    packWeights(weights[slot * 4]!, weights[slot * 4 + 1]!, weights[slot * 4 + 2]!),
  );
}

function toBase64(cells: Int32Array): string {
  return Buffer.from(cells.buffer).toString('base64');
}
