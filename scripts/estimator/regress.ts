// Fits the feature weights to labelled pieces by least squares, with AdaGrad steps.
import { featureSlots, findFeatures } from '../../src/core/tokens/features';
import { MAX_PIECE_BYTES } from '../../src/core/tokens/pieces';
import { FEATURE_SLOT_BITS } from '../../src/core/tokens/tables';
import type { Piece } from './label';
import { type Random, shuffle } from './random';

const FEATURE_SLOTS = 1 << FEATURE_SLOT_BITS;
const LEARNING_RATE = 0.6;

/** Four numbers a slot: a weight for each vocabulary, then the squared gradients seen so far. */
export type Model = Float32Array;

/** How often each slot occurs in the piece being learnt. */
const repeats = new Uint16Array(FEATURE_SLOTS);

const pieceBytes = Buffer.alloc(MAX_PIECE_BYTES);

export function fitFeatures(pieces: Piece[], epochs: number, random: Random): Model {
  const model = new Float32Array(FEATURE_SLOTS * 4);
  const order = [...pieces];
  for (let epoch = 0; epoch < epochs; epoch++) {
    shuffle(random, order).forEach((piece, done) => {
      const remaining = 1 - (epoch + done / order.length) / epochs;
      step(model, piece, LEARNING_RATE * remaining);
    });
  }
  return model;
}

/** The label less the prediction, for each vocabulary. Leaves the piece's features in `featureSlots`. */
export function residuals(model: Model, piece: Piece): { errors: number[]; featureCount: number } {
  const featureCount = findFeatures(pieceBytes, 0, pieceBytes.write(piece.latin1, 'latin1'), piece.context);
  let [old, next, o200k] = piece.tokens;
  for (let feature = 0; feature < featureCount; feature++) {
    const at = featureSlots[feature]! * 4;
    old -= model[at]!;
    next -= model[at + 1]!;
    o200k -= model[at + 2]!;
  }
  return { errors: [old, next, o200k], featureCount };
}

function step(model: Model, piece: Piece, rate: number): void {
  const { errors, featureCount } = residuals(model, piece);
  // Unknown pieces are rare ones, so common pieces get little more say than those.
  const weight = Math.min(piece.importance, 6) ** 0.7 * Math.min(1, 48 / featureCount);
  const slots = featureSlots.subarray(0, featureCount);
  for (const slot of slots) {
    model[slot * 4 + 3]! += weight * weight;
    repeats[slot]!++;
  }
  const sizeAt = (slot: number): number => (rate * weight) / Math.sqrt(model[slot * 4 + 3]! + 8);
  // A run of one character pushes the same weights hundreds of times, so steps shrink to never overshoot.
  let reach = 0;
  for (const slot of slots) reach += sizeAt(slot) * repeats[slot]!;
  for (const slot of slots) {
    const size = sizeAt(slot) / (1 + reach);
    model[slot * 4]! += size * errors[0]!;
    model[slot * 4 + 1]! += size * errors[1]!;
    model[slot * 4 + 2]! += size * errors[2]!;
    repeats[slot] = 0;
  }
}
