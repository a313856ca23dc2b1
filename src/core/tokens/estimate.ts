import type { TextMeasure } from '../model/tokens';
import { featureSlots, findFeatures } from './features';
import { cutPieces, MAX_PIECE_CHARS, pieceBounds, pieceContext, pieceKey } from './pieces';
import {
  bucketOf,
  entryNew,
  entryO200kQuarters,
  entryOld,
  holdsKey,
  WEIGHT_STEPS_PER_TOKEN,
  weightNew,
  weightO200k,
  weightOld,
} from './tables';
import fitted from './weights.json';

const dictionary = decodeCells(fitted.dictionary);
const weights = decodeCells(fitted.features);

/**
 * Measures a text, with no message framing. Counts are estimates (see docs/estimator.md). They are not
 * rounded, so that sums of short texts stay unbiased.
 */
export function measureText(text: string): TextMeasure {
  const measure = { claudeOld: 0, claudeNew: 0, o200k: 0, bytes: utf8Length(text), hash: 0 };
  for (let start = 0; start < text.length;) {
    const count = cutPieces(text, start);
    addPieces(measure, text, count);
    start = pieceBounds[count]!;
  }
  return measure;
}

function addPieces(measure: TextMeasure, text: string, count: number): void {
  let claudeOld = 0;
  let claudeNew = 0;
  let o200kQuarters = 0;
  let hash = measure.hash;
  for (let index = 0; index < count; index++) {
    const context = pieceContext(text, index);
    const key = pieceKey(index, context);
    hash = Math.imul(((hash << 13) | (hash >>> 19)) ^ key, 0x9e3779b1) + 1;
    const bucket = bucketOf(key);
    let cell = dictionary[bucket]!;
    if (!holdsKey(cell, key)) cell = dictionary[bucket + 1]!;
    if (holdsKey(cell, key)) {
      claudeOld += entryOld(cell);
      claudeNew += entryNew(cell);
      o200kQuarters += entryO200kQuarters(cell);
    } else {
      addUnknownPiece(measure, text, index, context);
    }
  }
  measure.claudeOld += claudeOld;
  measure.claudeNew += claudeNew;
  measure.o200k += o200kQuarters / 4;
  measure.hash = hash | 0;
}

function addUnknownPiece(measure: TextMeasure, text: string, index: number, context: number): void {
  const start = pieceBounds[index]!;
  const end = pieceBounds[index + 1]!;
  const count = findFeatures(text, start, end, context);
  let claudeOld = 0;
  let claudeNew = 0;
  let o200k = 0;
  for (let feature = 0; feature < count; feature++) {
    const cell = weights[featureSlots[feature]!]!;
    claudeOld += weightOld(cell);
    claudeNew += weightNew(cell);
    o200k += weightO200k(cell);
  }
  // Weights can be negative, but no text is free.
  const fewest = (end - start) / MAX_PIECE_CHARS;
  measure.claudeOld += Math.max(fewest, claudeOld / WEIGHT_STEPS_PER_TOKEN);
  measure.claudeNew += Math.max(fewest, claudeNew / WEIGHT_STEPS_PER_TOKEN);
  measure.o200k += Math.max(fewest, o200k / WEIGHT_STEPS_PER_TOKEN);
}

const encoder = new TextEncoder();
const scratchBytes = new Uint8Array(1 << 16);

function utf8Length(text: string): number {
  let bytes = 0;
  for (let start = 0; start < text.length;) {
    const { read, written } = encoder.encodeInto(text.slice(start), scratchBytes);
    start += read;
    bytes += written;
  }
  return bytes;
}

/** Cells are little-endian, like every machine that VS Code runs on. */
function decodeCells(base64: string): Int32Array {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Int32Array(bytes.buffer);
}
