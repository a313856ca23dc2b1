// Describes a piece that the dictionary lacks by hashes of its character sequences.
// Any change here needs a new fit: see docs/estimator.md.
import { MAX_PIECE_CHARS } from './pieces';

const SLOT_BITS = 17;
export const FEATURE_SLOTS = 1 << SLOT_BITS;
const FEATURES_PER_CHAR = 4;

/** The slots found by the latest `findFeatures` call. They are shared so that it allocates nothing. */
export const featureSlots = new Int32Array((MAX_PIECE_CHARS + 1) * FEATURES_PER_CHAR);

/** Fills `featureSlots` for one piece, and returns how many there are. */
export function findFeatures(text: string, start: number, end: number, context: number): number {
  // The context serves as a mark before and after the piece, outside the range of characters.
  const mark = 0x10000 + context;
  let previous = mark;
  let last1 = extend(1, mark);
  let last2 = 2;
  let last3 = 3;
  let run = last1;
  let count = 0;
  for (let at = start; at <= end; at++) {
    const code = at < end ? text.charCodeAt(at) : mark;
    const last4 = extend(last3, code);
    last3 = extend(last2, code);
    last2 = extend(last1, code);
    last1 = extend(1, code);
    run = extend(startsRun(previous, code) ? 4 : run ^ 5, code);
    previous = code;
    featureSlots[count++] = (code < 0x3000 ? last2 : last1) >>> (32 - SLOT_BITS);
    featureSlots[count++] = (code < 0x3000 ? last3 : last2) >>> (32 - SLOT_BITS);
    featureSlots[count++] = (code < 0x3000 ? last4 : extend(6, code >> 6)) >>> (32 - SLOT_BITS);
    featureSlots[count++] = run >>> (32 - SLOT_BITS);
  }
  return count;
}

function extend(hash: number, code: number): number {
  return Math.imul((hash ^ (hash >>> 15)) + Math.imul(code, 0x2c1b3c6d), 0x9e3779b1);
}

/** Tokens tend to start at the humps of camelCase and where white space begins or ends. */
function startsRun(previous: number, code: number): boolean {
  return (previous >= 0x61 && previous <= 0x7a && code <= 0x5a) || previous <= 0x20 !== code <= 0x20;
}
