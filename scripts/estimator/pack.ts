// Turns labelled pieces into the two tables that the estimator loads.
import { bucketOf, DICTIONARY_BUCKETS, packEntry, packWeights } from '../../src/core/tokens/tables';
import type { Piece } from './label';
import type { Random } from './random';
import { fitFeatures, type Model, residuals } from './regress';

export function fitTables(pieces: Piece[], random: Random): Int32Array {
  const draft = fitFeatures(pieces, 1, random);
  const { cells, known } = fillDictionary(pieces, draft);
  // The features will never be asked about what the dictionary holds, so that counts for little.
  const rest = pieces.map((piece) => (known.has(piece) ? { ...piece, importance: 0.3 } : piece));
  return Int32Array.from([...cells, ...packModel(fitFeatures(rest, 3, random))]);
}

/** A bucket's two cells go to the pieces that are most often met and worst predicted. */
function fillDictionary(pieces: Piece[], model: Model): { cells: Int32Array; known: Set<Piece> } {
  const cells = new Int32Array(DICTIONARY_BUCKETS * 2);
  const known = new Set<Piece>();
  const firsts = new Map<number, Piece>();
  const ranked = pieces
    .map((piece) => ({ piece, gain: gainOf(piece, model) }))
    .sort((a, b) => b.gain - a.gain);
  for (const { piece } of ranked) {
    const bucket = bucketOf(piece.key);
    const free = cells[bucket] === 0 ? bucket : bucket + 1;
    const cell = packEntry(piece.key, ...piece.tokens);
    if (cells[free] !== 0 || cell === undefined) continue;
    cells[free] = cell;
    known.add(piece);
    // The first cell is read first, so it goes to the piece that is met more often.
    if (free === bucket) firsts.set(bucket, piece);
    else if (piece.importance > firsts.get(bucket)!.importance) cells.subarray(bucket, free + 1).reverse();
  }
  return { cells, known };
}

function gainOf(piece: Piece, model: Model): number {
  const [old, next, o200k] = residuals(model, piece).errors;
  const squaredError = old! ** 2 + next! ** 2 / 2 + o200k! ** 2 / 4;
  // A long piece is badly predicted but seldom met again, and any entry saves time.
  return piece.importance ** 1.5 * (Math.min(squaredError, 1.5) + 0.2);
}

function packModel(weights: Model): Int32Array {
  return Int32Array.from({ length: weights.length / 4 }, (_, slot) =>
    packWeights(weights[slot * 4]!, weights[slot * 4 + 1]!, weights[slot * 4 + 2]!),
  );
}
