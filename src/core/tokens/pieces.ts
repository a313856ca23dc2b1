// Cuts text into runs of one kind of character. No vocabulary has many tokens that span such a cut, so a
// text's count is close to the sum over its pieces. Any change here needs a new fit: see docs/estimator.md.

/** A gap is white space, punctuation and symbols. The edge is what lies before and after the text. */
export const Kind = { gap: 0, letter: 1, digit: 2, ideograph: 3, edge: 4 } as const;

/** The longest piece. Long runs come in tokens of 3, 16 or 64 characters, and this divides by each. */
export const MAX_PIECE_CHARS = 192;

/** Later ranges win, and the rest are gaps. Unicode's own properties would take too long to tabulate. */
const KIND_RANGES: [kind: number, first: number, last: number][] = [
  [Kind.digit, 0x30, 0x39],
  [Kind.letter, 0x41, 0x5a],
  [Kind.letter, 0x61, 0x7a],
  [Kind.letter, 0xc0, 0x1fff],
  [Kind.gap, 0xd7, 0xd7],
  [Kind.gap, 0xf7, 0xf7],
  [Kind.ideograph, 0x3040, 0x9fff],
  [Kind.letter, 0xac00, 0xd7a3],
];
const KINDS = new Uint8Array(0x10000);
for (const [kind, first, last] of KIND_RANGES) KINDS.fill(kind, first, last + 1);

const APOSTROPHE = 0x27;
const HASH_FACTOR = 0x9e3779b1 | 0;

// The pieces of the latest `cutPieces` call. They are shared so that cutting allocates nothing.
/** Piece `i` runs from `pieceBounds[i]` to `pieceBounds[i + 1]`. */
export const pieceBounds = new Int32Array(MAX_PIECE_CHARS + 3);
/** A hash of each piece's characters. */
export const pieceHashes = new Int32Array(MAX_PIECE_CHARS + 2);
/** Piece `i` is of kind `pieceKinds[i + 1]`, so that both of its neighbours have a place. */
export const pieceKinds = new Uint8Array(MAX_PIECE_CHARS + 4);

/**
 * Cuts the next few pieces from `start` on, and returns their number. The next call starts where the last
 * of them ends. A text's first piece is always a gap, even if empty: it bears the cost of starting.
 */
export function cutPieces(text: string, start: number): number {
  const end = Math.min(start + MAX_PIECE_CHARS, text.length);
  let kind = start === 0 ? Kind.gap : KINDS[text.charCodeAt(start)]!;
  let hash = 0;
  let count = 0;
  pieceBounds[0] = start;
  pieceKinds[0] = start === 0 ? Kind.edge : KINDS[text.charCodeAt(start - 1)]!;
  // Masks stand in for branches, because the processor cannot predict where a word ends.
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    const nextKind = KINDS[code]!;
    const sameMask = ((nextKind ^ kind) - 1) >> 31;
    pieceHashes[count] = hash;
    pieceBounds[count + 1] = at;
    pieceKinds[count + 1] = kind;
    count += 1 + sameMask;
    hash = (Math.imul(hash, HASH_FACTOR & sameMask) + code + 1) | 0;
    kind = nextKind;
  }
  pieceHashes[count] = hash;
  pieceBounds[count + 1] = end;
  pieceKinds[count + 1] = kind;
  pieceKinds[count + 2] = end === text.length ? Kind.edge : KINDS[text.charCodeAt(end)]!;
  // The last piece may go on, so it waits for the next call, unless it is as long as a piece can be.
  return end < text.length && pieceBounds[count]! > start ? count : count + 1;
}

/**
 * What a piece's count depends on besides its characters. A space is free between two words but not before
 * a digit, so a gap depends on both neighbours. A word depends only on being the tail of a contraction.
 */
export function pieceContext(text: string, index: number): number {
  const isGapMask = (pieceKinds[index + 1]! - 1) >> 31;
  const neighbours = 2 + pieceKinds[index]! * 5 + pieceKinds[index + 2]!;
  if (index > 0 && pieceHashes[index - 1] !== APOSTROPHE + 1) return neighbours & isGapMask;
  return isGapMask ? neighbours : Number(followsContraction(text, pieceBounds[index]!));
}

function followsContraction(text: string, at: number): boolean {
  return at > 1 && text.charCodeAt(at - 1) === APOSTROPHE && KINDS[text.charCodeAt(at - 2)] === Kind.letter;
}

/** Names a piece in its context by 32 well-mixed bits. */
export function pieceKey(index: number, context: number): number {
  const mixed = Math.imul(pieceHashes[index]! ^ (context << 24), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
}
