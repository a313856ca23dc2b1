import { endsInColon, sentencesOf, type Sentence } from './sentences';
import type { SentenceStore } from './store';

// Tells what a person typed in a message from the prose that they pasted into it.

export interface TypedParts {
  sentences: Sentence[];
  /** Most of it is a review that somebody else wrote. */
  isReview: boolean;
  hasLog: boolean;
}

/** A guess: what people type around a paste is a line or two. */
const MOST_FRAME_CHARS = 200;
/** A guess. A reviewer cites lines and grades what they found, and does so more than once. */
const LEAST_REVIEW_MARKS = 2;
const REVIEW_MARK =
  /\.[a-z]{1,4}:\d+|\b(?:High|Medium|Low|Critical|Minor|Nit)(?::| Severity| Priority)|\[P\d\]|^\W*(?:Code Review|Findings|Verdict|Overall|Nits?)\b/gm;
const LOG = /^ *(?:[❯➜$] |(?:fatal|error|panic): |\d\d:\d\d:\d\d|Traceback ).*\n.+(?:\n.+)*/gm;
/** A guess, which bounds the work on a message that holds a whole log. */
const MOST_READ_CHARS = 20_000;

export function typedPartsOf(text: string, store: SentenceStore): TypedParts {
  const isReview =
    text.length > 2 * MOST_FRAME_CHARS && (text.match(REVIEW_MARK)?.length ?? 0) >= LEAST_REVIEW_MARKS;
  // A lone line with a hash ahead of it is a note for the agent's memory, and no heading.
  const sentences = sentencesOf(text.replace(/^#(?= [^\n]*$)/, ' '));
  const introduction = sentences.find((sentence) => introducesPaste(sentence, store));
  const firstLineEnd = text.indexOf('\n');
  const reviewStart = firstLineEnd > MOST_FRAME_CHARS ? 0 : firstLineEnd;
  const pasteStart = isReview ? reviewStart : (introduction?.endOffset ?? MOST_READ_CHARS);
  const lastParagraph = text.trimEnd().lastIndexOf('\n\n');
  const hasClosing = lastParagraph > pasteStart + 2 && text.length - lastParagraph <= MOST_FRAME_CHARS;
  const logs = firstLineEnd < 0 ? [] : logsIn(text.slice(0, MOST_READ_CHARS));
  const isTyped = ({ charOffset, isListed }: Sentence): boolean =>
    (charOffset < pasteStart && !logs.some(({ start, end }) => start <= charOffset && charOffset < end)) ||
    (hasClosing && charOffset > lastParagraph && !isListed);
  return { sentences: sentences.filter(isTyped), isReview, hasLog: logs.length > 0 };
}

/** From a shell's prompt or a line of a log to the end of its paragraph. Programs print advice, too. */
function logsIn(text: string): { start: number; end: number }[] {
  return Array.from(text.matchAll(LOG), ({ index, 0: log }) => ({ start: index, end: index + log.length }));
}

function introducesPaste({ text }: Sentence, store: SentenceStore): boolean {
  if (!endsInColon(text) || text.length > MOST_FRAME_CHARS) return false;
  const { grammar, clauses } = store.read(text);
  return grammar.fits('reported', clauses.at(-1)?.words ?? '');
}
