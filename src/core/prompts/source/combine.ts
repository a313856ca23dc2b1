// How the pieces of expressions combine, whatever syntax they came from.
import type { Located } from '../document';
import {
  charsIn,
  loneSlotIn,
  passagesIn,
  seamAt,
  slotsIn,
  TOP_BRANCH,
  type PromptPart,
  type Slot,
} from '../pieces';
import { shownAt } from './strings';

const PACES_FASTEST_FIRST: Slot['pace'][] = ['request', 'session', 'day', 'unknown', 'never'];
/** A guess: the text within a date, such as "UTC" or "at", has no word this long. */
const WORD = /\p{L}{4}/u;

/** Only one of them is sent. The longest stands for all, and of equal ones the one that changes most. */
export function oneOf(options: PromptPart[][], at: Located): PromptPart[] {
  const [best = []] = options.toSorted((a, b) => charsIn(b) - charsIn(a) || paceRank(a) - paceRank(b));
  return options.length < 2 || loneSlotIn(best) ? best : asChoice(best, at);
}

/** Text that is sent only under a condition. */
export function inBranch(pieces: PromptPart[], branch: string, at: Located): PromptPart[] {
  if (branch === TOP_BRANCH) return pieces;
  const inner = pieces.map((piece) => ({ ...piece, branch: branch + piece.branch.slice(1) }));
  return loneSlotIn(inner) ? inner : asChoice(inner, at);
}

function asChoice(pieces: PromptPart[], at: Located): PromptPart[] {
  return [seamAt(at, 'choice'), ...pieces, seamAt(at, 'end')];
}

/** What was worked out at set-up does not change afterwards, unless a placeholder leaves it for later. */
export function fixedAtSetUp(pieces: PromptPart[]): PromptPart[] {
  return pieces.map((piece) => {
    if (piece.kind !== 'slot' || piece.isPlaceholder || piece.pace === 'unknown') return piece;
    return piece.isProven ? { ...piece, pace: 'never' } : { ...piece, pace: 'unknown', holds: undefined };
  });
}

/** Values with only punctuation between them, as in a date that is put together by hand, are one value. */
export function asOneValue(pieces: PromptPart[], at: Located): PromptPart[] {
  if (passagesIn(pieces).some(({ text }) => WORD.test(text))) return pieces;
  const rank = paceRank(pieces);
  const fastest = slotsIn(pieces).find((slot) => paceRank([slot]) === rank);
  return fastest ? shownAt([{ ...fastest, branch: TOP_BRANCH }], at) : pieces;
}

/** Puts a separator between the items of a list. */
export function joinedWith(pieces: PromptPart[], text: string): PromptPart[] {
  return pieces.map((piece) =>
    piece.kind === 'seam' && piece.mark === 'item' ? { ...piece, mark: 'space', text } : piece,
  );
}

/** Gives each placeholder its value. A value that says nothing leaves the guess from the placeholder's name. */
export function filledIn(
  pieces: PromptPart[],
  valueOf: (placeholder: string) => PromptPart[] | undefined,
): PromptPart[] {
  return pieces.flatMap((piece) => {
    const placeholder = piece.kind === 'slot' && piece.isPlaceholder && piece.document.slice(piece);
    const value = placeholder && valueOf(placeholder);
    if (!value) return piece;
    const saysNothing = loneSlotIn(value)?.isProven !== true && loneSlotIn(value) && piece.pace !== 'unknown';
    return saysNothing ? { ...piece, isPlaceholder: false } : shownAt(value, piece, placeholder);
  });
}

function paceRank(pieces: PromptPart[]): number {
  const rankOf = ({ pace }: Slot): number => PACES_FASTEST_FIRST.indexOf(pace);
  return slotsIn(pieces).reduce((rank, slot) => Math.min(rank, rankOf(slot)), PACES_FASTEST_FIRST.length);
}
