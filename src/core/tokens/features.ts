// Describes a piece that the dictionary lacks by hashes of its character sequences.
// Any change here needs a new fit: see docs/accuracy.md.
import { MAX_PIECE_BYTES } from './pieces';
import { FEATURE_SLOT_BITS } from './tables';

const MOST_FEATURES_PER_BYTE = 4;

/** The slots found by the latest `findFeatures` call. They are shared so that it allocates nothing. */
export const featureSlots = new Int32Array((MAX_PIECE_BYTES + 2) * MOST_FEATURES_PER_BYTE);

/** Fills `featureSlots` for one piece of UTF-8, and returns how many there are. */
export function findFeatures(bytes: Uint8Array, start: number, end: number, context: number): number {
  const slots = featureSlots;
  const shift = 32 - FEATURE_SLOT_BITS;
  // The context serves as a mark before and after the piece, outside the range of characters.
  const mark = -1 - context;
  let previous = mark;
  let last1 = extend(0x1234567, mark);
  let last2 = 0x2345678;
  let last3 = 0x3456789;
  let run = extend(0x456789a, mark);
  let count = 0;
  for (let at = start; at <= end; at++) {
    // A character is its bytes, six bits apart.
    let code = at < end ? bytes[at]! : mark;
    while (code >= 0x80 && at + 1 < end && (bytes[at + 1]! & 0xc0) === 0x80)
      code = (code << 6) + bytes[++at]!;
    const last4 = extend(last3, code);
    last3 = extend(last2, code);
    last2 = extend(last1, code);
    last1 = extend(0x1234567, code);
    run = extend(startsRun(previous, code) ? 0x56789ab : run, code);
    previous = code;
    slots[count++] = last2 >>> shift;
    if (code < 0x80) {
      slots[count++] = last4 >>> shift;
    } else {
      // A rare character is spelt in bytes, at a cost that it shares with its neighbours in Unicode.
      slots[count++] = last1 >>> shift;
      slots[count++] = extend(0x6789abc, code >> 6) >>> shift;
      if (code >= FIRST_IDEOGRAPH) continue;
    }
    slots[count++] = last3 >>> shift;
    slots[count++] = run >>> shift;
  }
  return count;
}

/** U+3400. From there on, few tokens are longer than two characters. */
const FIRST_IDEOGRAPH = (((0xe3 << 6) + 0x90) << 6) + 0x80;

function extend(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x9e3779b1);
}

/** Tokens tend to start at the humps of camelCase and where white space begins or ends. */
function startsRun(previous: number, code: number): boolean {
  return (
    (previous >= 0x61 && previous <= 0x7a && code <= 0x5a && code > 0) || isBlank(previous) !== isBlank(code)
  );
}

function isBlank(code: number): boolean {
  return code >>> 0 <= 0x20;
}
