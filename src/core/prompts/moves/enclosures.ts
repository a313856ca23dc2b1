import { remember } from '../../basics/remember';
import type { Span } from '../document';
import { SEAM } from './layout';

/** Text that is never cut: a code block, a comment, an element or a block of a template. */
export interface Enclosure extends Span {
  /** Its content, where text may move about in that. */
  inner?: Span;
}

// A code block or a comment that is not closed runs to the end. In source code, backticks are escaped.
const MARK = new RegExp(
  [
    /^[ \t]*(?:(?:\\?`){3}|~~~)[^]*?(?:^[ \t]*(?:(?:\\?`){3}|~~~)|(?![^]))/.source,
    /<!--[^]*?(?:-->|(?![^]))/.source,
    `<(?<slash>/?)(?<name>${SEAM}|[A-Za-z][\\w:-]{0,80})(?<rest>[^<>\\n]{0,300})>`,
  ].join('|'),
  'gm',
);

/** The outermost ones in a part of a layout, in order. A tag without its partner is plain text. */
export function enclosuresIn(text: string, room: Span): Enclosure[] {
  const enclosures: Enclosure[] = [];
  const openings = new Map<string, (Span & { isLoop: boolean })[]>();
  for (const { 0: whole, index, groups = {} } of text.slice(room.start, room.end).matchAll(MARK)) {
    const mark = { start: room.start + index, end: room.start + index + whole.length };
    const { slash, name, rest } = groups;
    if (name === undefined) enclosures.push(mark);
    else if (!slash) remember(openings, name, () => []).push({ ...mark, isLoop: rest === 'loop' });
    const opening = slash && name ? openings.get(name)?.pop() : undefined;
    if (!opening) continue;
    let start = opening.start;
    while ((enclosures.at(-1)?.end ?? -1) > start) start = Math.min(start, enclosures.pop()?.start ?? start);
    const hasContent = start === opening.start && !opening.isLoop;
    enclosures.push({
      start,
      end: mark.end,
      inner: hasContent ? { start: opening.end, end: mark.start } : undefined,
    });
  }
  return enclosures;
}
