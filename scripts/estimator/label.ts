// Collects the distinct pieces of the training text, each with its mean count under the reference counter.
import { CONTRACTION, Cutter, Kind, neighboursOf } from '../../src/core/tokens/pieces';
import { type Reference, VOCABULARIES } from './counters';
import type { Random } from './random';
import type { Source } from './texts';

export interface Piece {
  key: number;
  /** Its UTF-8, a character for each byte. Millions of buffers would not fit in memory. */
  latin1: string;
  context: number;
  /** How likely the piece is to be met again, in no unit. */
  importance: number;
  /** Mean tokens, in the order of `VOCABULARIES`. */
  tokens: [number, number, number];
  /** The summed weight of the labels behind `tokens`. */
  labelWeight: number;
  /** How often the source being read holds the piece. */
  placeCount: number;
  /** How many texts of the source being read hold the piece, and the last of them. */
  textCount: number;
  lastText: number;
}

/** What agents read and write counts for more than the text that is there for coverage. */
const KIND_WEIGHTS: Record<string, number> = {
  'agent-messages': 6,
  'agent-tool-output': 6,
  'tool-schemas': 6,
  'prompt-files': 6,
  english: 2,
  'other-latin': 0.5,
  'other-scripts': 0.5,
  cjk: 0.5,
  encoded: 0.1,
  unicode: 0.5,
};

/** Each is one token a character. They start with a letter because starting with another kind costs more. */
const LEFT_NEIGHBOURS: Record<number, string> = {
  [Kind.gap]: 'a',
  [Kind.letter]: 'a',
  [Kind.digit]: 'a1',
  [Kind.ideograph]: 'a\n中',
  [Kind.edge]: '',
};

export function labelPieces(sources: Iterable<Source>, reference: Reference, random: Random): Piece[] {
  const pieces = new Map<number, Piece>();
  for (const { kind, texts } of sources) {
    const weight = KIND_WEIGHTS[kind] ?? 1;
    const met: Piece[] = [];
    texts.forEach((text, textIndex) => {
      forEachPiece(text, (place, next) => {
        const { key, context } = place;
        let piece = pieces.get(key);
        if (!piece) pieces.set(key, (piece = newPiece(place)));
        // Only a gap's count differs from place to place, and a sample of the places gives its mean.
        const isSampled = context > CONTRACTION && random() * ++piece.placeCount < 40;
        if (isSampled || piece.labelWeight === 0) addLabel(piece, countPiece(place, next, reference), weight);
        if (piece.lastText === textIndex) return;
        piece.lastText = textIndex;
        if (piece.textCount++ === 0) met.push(piece);
      });
    });
    for (const piece of met) {
      // Being in many sources says more about new text than being all over one.
      piece.importance += weight * piece.textCount ** 0.6;
      piece.textCount = 0;
      piece.placeCount = 0;
      piece.lastText = -1;
    }
  }
  return [...pieces.values()];
}

interface Place {
  key: number;
  context: number;
  bytes: Buffer;
  start: number;
  end: number;
}

const cutter = new Cutter();

function forEachPiece(text: string, visit: (place: Place, next: Place | undefined) => void): void {
  const bytes = Buffer.from(text);
  const places: Place[] = [];
  cutter.open(bytes, bytes.length);
  for (let count = cutter.next(); count > 0; count = cutter.next()) {
    for (let index = 0; index < count; index++) {
      const [start, end] = [cutter.startOf(index), cutter.endOf(index)];
      places.push({ key: cutter.keyOf(index), context: cutter.contextOf(index), bytes, start, end });
    }
  }
  places.forEach((place, index) => visit(place, places[index + 1]));
}

/** A long piece may be cut inside a character, which then counts with the piece that it starts in. */
function textOf({ bytes, start, end }: Place): string {
  const nextCharacter = (at: number): number =>
    ((bytes[at] ?? 0) & 0xc0) === 0x80 ? nextCharacter(at + 1) : at;
  return bytes.toString('utf8', nextCharacter(start), nextCharacter(end));
}

function newPiece({ key, context, bytes, start, end }: Place): Piece {
  const latin1 = bytes.toString('latin1', start, end);
  return {
    key,
    latin1,
    context,
    importance: 0,
    tokens: [0, 0, 0],
    labelWeight: 0,
    placeCount: 0,
    textCount: 0,
    lastText: -1,
  };
}

function addLabel(piece: Piece, tokens: number[], weight: number): void {
  piece.labelWeight += weight;
  piece.tokens.forEach((mean, at) => {
    piece.tokens[at] = mean + ((tokens[at]! - mean) * weight) / piece.labelWeight;
  });
}

/**
 * A word or number costs what it does after a space. A gap costs what it adds before the piece that follows
 * it, so it also bears the difference between " name" and ".name". The sum over a text is then nearly exact.
 */
function countPiece(place: Place, next: Place | undefined, reference: Reference): number[] {
  const neighbours = neighboursOf(place.context);
  if (!neighbours) return countWord(place, reference);
  const left = LEFT_NEIGHBOURS[neighbours.before]!;
  const word = next && !neighboursOf(next.context) ? next : undefined;
  // A gap that goes on is counted before a letter.
  const right = word ? textOf(word) : next ? 'a' : '';
  const rightTokens = word ? countWord(word, reference) : VOCABULARIES.map(() => right.length);
  return VOCABULARIES.map(
    (name, at) => reference(left + textOf(place) + right, name) - left.length - rightTokens[at]!,
  );
}

/** What a word or number adds in the place of one that is a single token. */
function countWord(place: Place, reference: Reference): number[] {
  const word = textOf(place);
  // A word usually follows a space, except in scripts that are written without them.
  const isUnspaced = /^[\d\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff]/.test(word);
  const lead = place.context === CONTRACTION ? "a'" : isUnspaced ? 'a\n' : 'a ';
  const standIn = /^\d/.test(word) ? '1' : /^[\u3000-\ud7ff]/.test(word) ? '中' : 'a';
  return VOCABULARIES.map((name) => 1 + reference(lead + word, name) - reference(lead + standIn, name));
}
