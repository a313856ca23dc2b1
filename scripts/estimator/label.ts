// Collects the distinct pieces of the training text, each with its mean count under the reference counter.
import {
  cutPieces,
  Kind,
  pieceBounds,
  pieceContext,
  pieceKey,
  pieceKinds,
} from '../../src/core/tokens/pieces';
import { type Reference, VOCABULARIES } from './counters';
import type { Random } from './random';
import type { Source } from './texts';

export interface Piece {
  key: number;
  text: string;
  context: number;
  /** How likely the piece is to be met again, in no unit. */
  importance: number;
  /** Mean tokens, in the order of `VOCABULARIES`. */
  tokens: [number, number, number];
  /** The summed weight of the labels behind `tokens`. */
  labelWeight: number;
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
  unicode: 0.3,
};

/** One token of each kind, to stand beside a piece while it is counted. */
const STAND_INS: Record<number, string> = {
  [Kind.gap]: '',
  [Kind.letter]: 'a',
  [Kind.digit]: '1',
  [Kind.ideograph]: '中',
  [Kind.edge]: '',
};

export function labelPieces(sources: Iterable<Source>, reference: Reference, random: Random): Piece[] {
  const pieces = new Map<number, Piece>();
  for (const { kind, texts } of sources) {
    const weight = KIND_WEIGHTS[kind] ?? 1;
    const met: Piece[] = [];
    texts.forEach((text, textIndex) => {
      forEachPiece(text, (index) => {
        const piece = findOrAdd(pieces, text, index);
        if (piece.lastText === textIndex) return;
        piece.lastText = textIndex;
        if (piece.textCount++ === 0) met.push(piece);
        // A sample of a common piece's places gives its mean well enough.
        if (random() * piece.textCount < 8) addLabel(piece, countPiece(text, index, reference), weight);
      });
    });
    for (const piece of met) {
      // Being in many sources says more about new text than being all over one.
      piece.importance += weight * piece.textCount ** 0.6;
      piece.textCount = 0;
      piece.lastText = -1;
    }
  }
  return [...pieces.values()];
}

function forEachPiece(text: string, visit: (index: number) => void): void {
  for (let start = 0; start < text.length;) {
    const count = cutPieces(text, start);
    for (let index = 0; index < count; index++) visit(index);
    start = pieceBounds[count]!;
  }
}

function findOrAdd(pieces: Map<number, Piece>, whole: string, index: number): Piece {
  const context = pieceContext(whole, index);
  const key = pieceKey(index, context);
  let piece = pieces.get(key);
  if (!piece) {
    const text = whole.slice(pieceBounds[index], pieceBounds[index + 1]);
    piece = {
      key,
      text,
      context,
      importance: 0,
      tokens: [0, 0, 0],
      labelWeight: 0,
      textCount: 0,
      lastText: -1,
    };
    pieces.set(key, piece);
  }
  return piece;
}

function addLabel(piece: Piece, tokens: number[], weight: number): void {
  piece.labelWeight += weight;
  piece.tokens.forEach((mean, at) => {
    piece.tokens[at] = mean + ((tokens[at]! - mean) * weight) / piece.labelWeight;
  });
}

/**
 * A gap costs what it adds between stand-ins for its neighbours. Any other piece costs one token, plus what
 * it adds in its stand-in's place. Summed over a text, the stand-ins cancel.
 */
function countPiece(text: string, index: number, reference: Reference): number[] {
  const [start, end] = [pieceBounds[index]!, pieceBounds[index + 1]!];
  const piece = text.slice(start, end);
  const [before, kind, after] = [pieceKinds[index]!, pieceKinds[index + 1]!, pieceKinds[index + 2]!];
  if (kind === Kind.gap) {
    const [left, right] = [before, after].map((side) => STAND_INS[side === Kind.gap ? Kind.letter : side]!);
    const lead = before === Kind.digit || before === Kind.ideograph ? 'a' : '';
    const standInTokens = lead.length + left!.length + right!.length;
    return VOCABULARIES.map((name) => reference(lead + left + piece + right, name) - standInTokens);
  }
  const lead = 'a' + (before === Kind.gap ? text.slice(Math.max(0, start - 2), start) : '\n');
  return VOCABULARIES.map(
    (name) => 1 + reference(lead + piece, name) - reference(lead + STAND_INS[kind], name),
  );
}
