import type { Located } from '../../prompts/document';
import type { DraftFix } from './rule';

/** Adds a paragraph where the text before `end` stops. */
export function appendAt({ document, end }: Located, paragraph: string): DraftFix['edits'][number] {
  const offset = document.text.slice(0, end).trimEnd().length;
  return { document, start: offset, end: offset, text: offset === 0 ? paragraph : `\n\n${paragraph}` };
}

/** A line with its line feed, and with the empty line after it where it stands alone. */
export function removalOf({ document, start, end }: Located): DraftFix['edits'][number] {
  const standsAlone =
    (start === 0 || document.text.endsWith('\n\n', start)) && document.text.startsWith('\n\n', end);
  return { document, start, end: Math.min(document.text.length, end + (standsAlone ? 2 : 1)), text: '' };
}
