// The layout of the estimator's two tables. A 32-bit cell holds all three vocabularies, so one read serves all.
// Any change here needs a new fit: see docs/accuracy.md.

/** The dictionary has two cells a bucket. The piece that matters more is in the first. */
export const DICTIONARY_BUCKETS = 104 * 1024;
export const FEATURE_SLOT_BITS = 17;

export interface Tables {
  dictionary: Int32Array;
  weights: Int32Array;
}

/** The file holds the two in this order. Its cells are little-endian, like every machine that runs VS Code. */
export function tablesIn(cells: Int32Array): Tables {
  const split = DICTIONARY_BUCKETS * 2;
  return { dictionary: cells.subarray(0, split), weights: cells.subarray(split) };
}

/** The first cell of a key's bucket. */
export function bucketOf(key: number): number {
  return (Math.imul(key >>> 8, DICTIONARY_BUCKETS >> 10) >>> 14) << 1;
}

// A dictionary cell, from the top: 16 bits of the key, claudeOld (5), claudeNew (5), o200k in quarters (6).
// Its lowest key bit is always set, so that no key matches an empty cell.
export function holdsKey(cell: number, key: number): boolean {
  return cell >>> 16 === fingerprint(key);
}

export function entryOld(cell: number): number {
  return (cell >>> 11) & 31;
}

export function entryNew(cell: number): number {
  return (cell >>> 6) & 31;
}

export function entryO200kQuarters(cell: number): number {
  return cell & 63;
}

function fingerprint(key: number): number {
  return ((key << 1) | 1) & 0xffff;
}

/** The dictionary cell for a piece, or undefined if its counts do not fit in one. */
export function packEntry(key: number, old: number, next: number, o200k: number): number | undefined {
  const [high, middle, low] = [Math.round(old), Math.round(next), Math.round(o200k * 4)];
  if (Math.min(high, middle, low) < 0 || high > 31 || middle > 31 || low > 63) return undefined;
  return (fingerprint(key) << 16) | (high << 11) | (middle << 6) | low;
}

// A feature cell, from the top: signed weights for claudeOld (11 bits), claudeNew (11) and o200k (10).
export const WEIGHT_STEPS_PER_TOKEN = 128;
export function weightOld(cell: number): number {
  return cell >> 21;
}

export function weightNew(cell: number): number {
  return (cell << 11) >> 21;
}

export function weightO200k(cell: number): number {
  return (cell << 22) >> 22;
}

/** The feature cell for three weights in tokens. */
export function packWeights(old: number, next: number, o200k: number): number {
  return (toSteps(old, 11) << 21) | (toSteps(next, 11) << 10) | toSteps(o200k, 10);
}

function toSteps(tokens: number, bits: number): number {
  const limit = (1 << (bits - 1)) - 1;
  return Math.max(-limit, Math.min(limit, Math.round(tokens * WEIGHT_STEPS_PER_TOKEN))) & ((1 << bits) - 1);
}
