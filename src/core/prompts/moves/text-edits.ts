// Cuts and pastes within one run of text: a template, a block of YAML or a string.
import type { Edit, Located, Span } from '../document';

export interface Run extends Located {
  /** A line feed as it is written there: itself, or its escape. */
  lineFeed: string;
}

/** A guess at what holds the empty lines and the indentation around a sentence. */
const GAP_CHARS = 200;

/** Takes out a span with the lesser of the gaps around it, so that paragraphs stay apart. */
export function removalFrom(run: Run, { start, end }: Span): Edit {
  const { document } = run;
  const before = gapBefore(run, start);
  const after = gapAfter(run, end);
  const lineCount = (gap: string): number => gap.split(/\n|\\n/).length;
  const takesBefore = start - before.length > run.start && lineCount(after) > lineCount(before);
  const span = takesBefore ? { start: start - before.length, end } : { start, end: end + after.length };
  return { ...document.at(span), text: '' };
}

/** As a paragraph, indented as it was. The second way ends it with a line feed, for where a quote or text follows. */
export function insertionsInto(run: Run, offset: number, source: Located, label: string): Edit[] {
  const { document, lineFeed } = run;
  const line = document.lineAt(source.start);
  const isOwnLine = lineFeed === '\n' && line.start >= run.start;
  const indent = isOwnLine ? (/^[ \t]*/.exec(document.slice(line))?.[0] ?? '') : '';
  const text = lineFeed + lineFeed + indent + label + document.slice(source);
  const at = document.at({ start: offset, end: offset });
  return [text, text + lineFeed + indent].map((own) => ({ ...at, text: own }));
}

export function gapBefore({ document, start }: Located, offset: number): string {
  return /(?:\s|\\n)*$/.exec(document.text.slice(Math.max(start, offset - GAP_CHARS), offset))?.[0] ?? '';
}

export function gapAfter({ document, end }: Located, offset: number): string {
  return /^(?:\s|\\n)*/.exec(document.text.slice(offset, Math.min(end, offset + GAP_CHARS)))?.[0] ?? '';
}
