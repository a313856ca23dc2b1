import { diffWordsWithSpace } from 'diff';
import type { DiffPiece } from '../../views/cache';

const CONTEXT_CHARS = 160;
/** Bounds the work of the word diff, and what a view must draw. */
const MOST_CHANGED_CHARS = 1200;
const WORD = /[\p{L}\p{N}\p{Cs}]/u;
const MOST_WORD_CHARS = 64;

/** The two sides of a diff, from shortly before the first difference. An ellipsis stands for what is left out. */
export function excerptDiff(before: string, after: string): [DiffPiece[], DiffPiece[]] {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  head -= wordChars((step) => before.charAt(head - 1 - step));
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  tail -= wordChars((step) => before.charAt(before.length - tail + step));
  const [was, is] = [before, after].map((text) => text.slice(head, text.length - tail)) as [string, string];
  const isCut = Math.max(was.length, is.length) > MOST_CHANGED_CHARS;
  const changes = diffWordsWithSpace(was.slice(0, MOST_CHANGED_CHARS), is.slice(0, MOST_CHANGED_CHARS));
  // Two cuts fall at different words, which would show as a change that is not there.
  const lastCommon = changes.findLastIndex(({ added, removed }) => !added && !removed);
  const isShifted = isCut && Math.min(was.length, is.length) > MOST_CHANGED_CHARS && lastCommon > 0;
  const shown = isShifted ? changes.slice(0, lastCommon + 1) : changes;
  const opening = contextBefore(before.slice(0, head));
  const closing = contextAfter(before.slice(before.length - tail));
  const side = (changed: string, other: 'added' | 'removed'): DiffPiece[] =>
    [
      { text: opening, isChanged: false },
      ...shown.flatMap((change) =>
        change[other] ? [] : { text: change.value, isChanged: change.added || change.removed },
      ),
      { text: changed.length > MOST_CHANGED_CHARS ? '…' : closing, isChanged: false },
    ].filter(({ text }) => text);
  return [side(was, 'added'), side(is, 'removed')];
}

/** How far a word runs on, so that none is split between context and change. */
function wordChars(charAt: (step: number) => string): number {
  let step = 0;
  while (step < MOST_WORD_CHARS && WORD.test(charAt(step))) step++;
  return step;
}

function contextBefore(text: string): string {
  return text.length <= CONTEXT_CHARS
    ? text
    : `…${text.slice(-CONTEXT_CHARS).replace(/^\S{0,30}\s|^\p{Cs}/u, '')}`;
}

function contextAfter(text: string): string {
  return text.length <= CONTEXT_CHARS
    ? text
    : `${text.slice(0, CONTEXT_CHARS).replace(/\s\S{0,30}$|\p{Cs}$/u, '')}…`;
}
