import type { TextMeasure } from '../model/tokens';
import { featureSlots, findFeatures } from './features';
import { Cutter, MAX_PIECE_BYTES } from './pieces';
import { readTables } from './table-file';
import {
  bucketOf,
  entryNew,
  entryO200kQuarters,
  entryOld,
  holdsKey,
  type Tables,
  WEIGHT_STEPS_PER_TOKEN,
  weightNew,
  weightO200k,
  weightOld,
} from './tables';

const RECENT_BITS = 13;

/** Looks each piece of a text up in the dictionary, and sums feature weights for those that it lacks. */
class Estimator {
  private readonly encoder = new TextEncoder();
  private readonly scratchBytes = new Uint8Array(1 << 20);
  private readonly cutter = new Cutter();
  /** Names and paths recur, so unknown pieces are remembered: a key and three sums of weights each. */
  private readonly recent = new Int32Array(4 << RECENT_BITS);
  /** The tokens so far under each vocabulary. A typed array holds fractions without allocating. */
  private readonly totals = new Float64Array(3);

  constructor(private readonly tables: Tables) {}

  measure(text: string): TextMeasure {
    const { encoder, scratchBytes, cutter, totals } = this;
    // UTF-8 takes at most three bytes for one unit of a string.
    const bytes = text.length * 3 <= scratchBytes.length ? scratchBytes : encoder.encode(text);
    const length = bytes === scratchBytes ? encoder.encodeInto(text, bytes).written : bytes.length;
    totals[0] = totals[1] = totals[2] = 0;
    let hash = 0;
    cutter.open(bytes, length);
    for (let count = cutter.next(); count > 0; count = cutter.next())
      hash = this.addPieces(bytes, count, hash);
    return { claudeOld: totals[0], claudeNew: totals[1], o200k: totals[2], bytes: length, hash };
  }

  /** Returns the hash of the text so far. */
  private addPieces(bytes: Uint8Array, count: number, hashBefore: number): number {
    const { cutter } = this;
    const { dictionary } = this.tables;
    let claudeOld = 0;
    let claudeNew = 0;
    let o200kQuarters = 0;
    let hash = hashBefore;
    for (let index = 0; index < count; index++) {
      const key = cutter.keyOf(index);
      hash = (Math.imul((hash << 13) | (hash >>> 19), 0x9e3779b1) + key) | 0;
      const bucket = bucketOf(key);
      let cell = dictionary[bucket]!;
      if (!holdsKey(cell, key)) {
        cell = dictionary[bucket + 1]!;
        if (!holdsKey(cell, key)) {
          this.addUnknownPiece(bytes, index, key);
          continue;
        }
      }
      claudeOld += entryOld(cell);
      claudeNew += entryNew(cell);
      o200kQuarters += entryO200kQuarters(cell);
    }
    this.add(claudeOld, claudeNew, o200kQuarters / 4);
    return hash;
  }

  private addUnknownPiece(bytes: Uint8Array, index: number, key: number): void {
    const { recent } = this;
    const at = (key >>> (32 - RECENT_BITS)) << 2;
    if (recent[at] !== key || key === 0) this.weigh(bytes, index, at);
    recent[at] = key;
    const unit = 1 / WEIGHT_STEPS_PER_TOKEN;
    this.add(recent[at + 1]! * unit, recent[at + 2]! * unit, recent[at + 3]! * unit);
  }

  private weigh(bytes: Uint8Array, index: number, at: number): void {
    const { cutter, recent } = this;
    const { weights } = this.tables;
    const slots = featureSlots;
    const start = cutter.startOf(index);
    const end = cutter.endOf(index);
    const count = findFeatures(bytes, start, end, cutter.contextOf(index));
    let claudeOld = 0;
    let claudeNew = 0;
    let o200k = 0;
    for (let feature = 0; feature < count; feature++) {
      const cell = weights[slots[feature]!]!;
      claudeOld += weightOld(cell);
      claudeNew += weightNew(cell);
      o200k += weightO200k(cell);
    }
    // Weights can be negative, but no text is free.
    const least = Math.ceil(((end - start) * WEIGHT_STEPS_PER_TOKEN) / MAX_PIECE_BYTES);
    recent[at + 1] = Math.max(least, claudeOld);
    recent[at + 2] = Math.max(least, claudeNew);
    recent[at + 3] = Math.max(least, o200k);
  }

  private add(claudeOld: number, claudeNew: number, o200k: number): void {
    const { totals } = this;
    totals[0]! += claudeOld;
    totals[1]! += claudeNew;
    totals[2]! += o200k;
  }
}

let estimator: Estimator | undefined;

/**
 * Measures a text, with no message framing. Counts are estimates (see docs/accuracy.md). They are not
 * rounded, so that sums of short texts stay unbiased.
 */
export function measureText(text: string): TextMeasure {
  return (estimator ??= new Estimator(readTables())).measure(text);
}
