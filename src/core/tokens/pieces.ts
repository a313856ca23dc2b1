// Cuts UTF-8 into runs of one kind of character. No vocabulary has many tokens that span such a cut, so a
// text's count is close to the sum over its pieces. Any change here needs a new fit: see docs/accuracy.md.

/** A gap is white space, punctuation and symbols. The edge is what lies before and after the text. */
export const Kind = { gap: 0, letter: 1, digit: 2, ideograph: 3, edge: 4 } as const;

/** The longest piece. Long runs come in tokens of 3, 16 or 64 characters, and this divides by each. */
export const MAX_PIECE_BYTES = 192;

/** UTF-8 never holds this byte, so it stands for the edge. */
const EDGE_BYTE = 0xff;
const SPACE = 0x20;
const APOSTROPHE = 0x27;

/** A character's first byte tells its kind well enough. Claude treats Hangul as it does Han. */
function kindOf(byte: number): number {
  if (byte >= 0x30 && byte <= 0x39) return Kind.digit;
  if (((byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a) || (byte >= 0xc3 && byte <= 0xe1)) return Kind.letter;
  if (byte >= 0xe3 && byte <= 0xed) return Kind.ideograph;
  return byte === EDGE_BYTE ? Kind.edge : Kind.gap;
}

// A piece's context is what its count depends on besides its bytes. A space is free between two words but
// not before a digit, so a gap depends on both its neighbours. Of words, only the "t" of "don't" has one.
export const CONTRACTION = 1;
const FIRST_GAP_CONTEXT = 2;

export function neighboursOf(context: number): { before: number; after: number } | undefined {
  const pair = context - FIRST_GAP_CONTEXT;
  return pair < 0 ? undefined : { before: Math.floor(pair / 5), after: pair % 5 };
}

// The cutter is a state machine. States 0 to 4 are gaps, numbered by the kind before them.
const State = { space: 5, apostrophe: 6, word: 7, contraction: 8, ideographs: 9, digit: 10 } as const;
/** Every vocabulary spells numbers in threes, so there is a state for each of three digits. */
const LAST_STATE = State.digit + 2;

function kindIn(state: number): number {
  if (state >= State.digit) return Kind.digit;
  return state === State.ideographs ? Kind.ideograph : state >= State.word ? Kind.letter : Kind.gap;
}

function stateAfter(state: number, byte: number): number {
  const before = kindIn(state);
  const kind = kindOf(byte);
  if (kind === Kind.digit) return before === kind && state < LAST_STATE ? state + 1 : State.digit;
  if (kind === Kind.ideograph) return State.ideographs;
  if (kind === Kind.letter) return before === kind ? state : State.word + Number(state === State.apostrophe);
  if (before === Kind.gap) return state < State.space ? state : Kind.letter;
  if (before === Kind.letter && byte === SPACE) return State.space;
  return before === Kind.letter && byte === APOSTROPHE ? State.apostrophe : before;
}

/** From the top: the context of the piece so far (8 bits), what the hash adds (12), the next state, a cut. */
function stepOf(state: number, byte: number): number {
  if (byte >= 0x80 && byte < 0xc0) return ((byte + 1) << 12) | (state << 8);
  const before = kindIn(state);
  const kind = kindOf(byte);
  const next = stateAfter(state, byte);
  const gapContext = FIRST_GAP_CONTEXT + (state < State.space ? state : Kind.letter) * 5 + kind;
  const context = before === Kind.gap ? gapContext : Number(state === State.contraction);
  // One space between two words joins the second and leaves its hash alone, which saves a look-up.
  const isJoined = state === State.space && kind === Kind.letter;
  const addend = next === State.space ? 0 : byte + (state === State.space && kind === Kind.gap ? 257 : 1);
  const isCut = (kind !== before && !isJoined) || next === State.digit;
  return (context << 24) | (addend << 12) | (next << 8) | Number(isCut);
}

const STEPS = new Int32Array((LAST_STATE + 1) << 8).map((_, index) => stepOf(index >> 8, index & 0xff));

/** Hands out a text's pieces a few at a time, without allocating. The first is a gap, even if empty. */
export class Cutter {
  /** Where the first of the latest pieces starts. */
  private base = 0;
  private readonly hashes = new Int32Array(MAX_PIECE_BYTES + 2);
  /** Each piece's context in the top byte, and its end, counted from `base`, below. */
  private readonly marks = new Int32Array(MAX_PIECE_BYTES + 2);
  private bytes: Uint8Array = new Uint8Array(0);
  private length = 0;
  private start = 0;
  private at = 0;
  private state = 0;
  private hash = 0;

  open(bytes: Uint8Array, length: number): void {
    this.bytes = bytes;
    this.length = length;
    this.start = this.at = this.hash = 0;
    this.state = Kind.edge << 8;
  }

  /** Cuts the next pieces, and returns their number: 0 at the end of the text. */
  next(): number {
    const { bytes, hashes, marks, start, length } = this;
    if (start === length) return 0;
    const steps = STEPS;
    const end = Math.min(start + MAX_PIECE_BYTES, length);
    let { state, hash } = this;
    let count = 0;
    // Masks stand in for branches, because the processor cannot predict where a word ends.
    for (let at = this.at; at < end; at++) {
      const step = steps[state | bytes[at]!]!;
      hashes[count] = hash;
      marks[count] = (step & 0x7f000000) | (at - start);
      count = (count + (step & 1)) | 0;
      hash = (Math.imul(hash, 0x9e3779b1 & ((step & 1) - 1)) + ((step >> 12) & 0xfff)) | 0;
      state = step & 0xf00;
    }
    this.base = start;
    this.at = end;
    this.state = state;
    this.hash = hash;
    if (count > 0) this.start = start + (marks[count - 1]! & 0xffff);
    return end === length || count === 0 ? this.endPiece(count, end === length ? EDGE_BYTE : 0) : count;
  }

  /** 32 well-mixed bits for a piece's bytes and context. */
  keyOf(index: number): number {
    return Math.imul(this.hashes[index]! ^ (this.marks[index]! & 0x7f000000), 0x85ebca6b);
  }

  contextOf(index: number): number {
    return this.marks[index]! >> 24;
  }

  /** A word starts after the space that was joined to it. */
  startOf(index: number): number {
    const start = index === 0 ? this.base : this.endOf(index - 1);
    return start + Number(this.contextOf(index) < FIRST_GAP_CONTEXT && this.bytes[start] === SPACE);
  }

  endOf(index: number): number {
    return this.base + (this.marks[index]! & 0xffff);
  }

  /** The text is over, or the piece is as long as one can be. */
  private endPiece(count: number, nextByte: number): number {
    this.hashes[count] = this.hash;
    this.marks[count] = (STEPS[this.state | nextByte]! & 0x7f000000) | (this.at - this.base);
    this.start = this.at;
    this.hash = 0;
    // What is left of a long gap no longer follows what the gap did.
    if (this.state < State.word << 8) this.state = Kind.gap << 8;
    return count + 1;
  }
}
