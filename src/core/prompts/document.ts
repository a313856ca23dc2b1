import { countWhile } from '../basics/count-while';
import type { TextRange } from '../views/prompts';
import { remember } from '../basics/remember';

/** Character offsets. The end is not included. */
export interface Span {
  start: number;
  end: number;
}

export interface Located extends Span {
  document: Document;
}

export interface Edit extends Located {
  text: string;
}

const BYTE_ORDER_MARK = '\uFEFF';

/** One version of a file. What is worked out from it is kept for as long as it stands. */
export class Document {
  /** With plain line feeds and no byte order mark, however it was saved. */
  readonly text: string;
  private starts: number[] | undefined;
  private readonly known = new Map<string, unknown>();

  /** `earlier` is the version before an edit. Only that one is kept, and none before it. */
  constructor(
    readonly file: string,
    readonly savedText: string,
    private earlier?: Document,
  ) {
    this.text = plainOf(savedText);
    if (earlier) earlier.earlier = undefined;
  }

  get hasByteOrderMark(): boolean {
    return this.savedText.startsWith(BYTE_ORDER_MARK);
  }

  remember<Value>(key: string, compute: () => Value): Value {
    return remember(this.known, key, compute) as Value;
  }

  /** What was worked out under a key before the last edit, and from which text. */
  beforeEdit(key: string): { value: unknown; text: string } | undefined {
    const value = this.earlier?.known.get(key);
    return this.earlier && value !== undefined ? { value, text: this.earlier.text } : undefined;
  }

  /** As it was saved, since clients count carriage returns too. */
  get bytes(): Uint8Array {
    return this.remember('bytes', () => new TextEncoder().encode(this.savedText));
  }

  /** The offset in `text` of the character that holds a saved byte. */
  offsetOfByte(byteOffset: number): number {
    const { read } = new TextEncoder().encodeInto(this.savedText, new Uint8Array(byteOffset));
    return plainOf(this.savedText.slice(0, read)).length;
  }

  /** New text, as it would be saved in this file. */
  withOwnLineEnds(text: string): string {
    return this.savedText.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  }

  at({ start, end }: Span): Located {
    return { document: this, start, end };
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The line around an offset, without its line feed. */
  lineAt(offset: number): Located {
    const line = this.lineOf(offset);
    return this.at({ start: this.startOf(line), end: this.startOf(line + 1) - 1 });
  }

  /** A line after the last starts as if the text ended in a line feed. */
  startOf(line: number): number {
    return this.lineStarts()[line - 1] ?? this.text.length + 1;
  }

  /** From 1. */
  lineOf(offset: number): number {
    return Math.max(
      1,
      countWhile(this.lineStarts(), (start) => start <= offset),
    );
  }

  private lineStarts(): number[] {
    return (this.starts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)]);
  }
}

function plainOf(savedText: string): string {
  return savedText.slice(savedText.startsWith(BYTE_ORDER_MARK) ? 1 : 0).replace(/\r\n?/g, '\n');
}

export function rangeOf({ document, start, end }: Located): TextRange {
  const [line, endLine] = [document.lineOf(start), document.lineOf(end)];
  const [column, endColumn] = [start - document.startOf(line) + 1, end - document.startOf(endLine) + 1];
  return { file: document.file, line, column, endLine, endColumn };
}

/** Those of some sorted spans that start within another. */
export function spansWithin<Item extends Span>(spans: readonly Item[], within: Span): Item[] {
  const countBefore = (offset: number): number => countWhile(spans, ({ start }) => start < offset);
  return spans.slice(countBefore(within.start), countBefore(within.end));
}

/** Tells whether an offset lies in one of some sorted spans. It must be asked in rising order. */
export function spanTester(spans: readonly Span[]): (offset: number) => boolean {
  let index = 0;
  return (offset) => {
    while ((spans[index]?.end ?? Infinity) <= offset) index++;
    return (spans[index]?.start ?? Infinity) <= offset;
  };
}

/** Its first line that holds text. */
export function openingOf({ document }: Pick<Located, 'document'>): Located {
  return document.lineAt(Math.max(0, document.text.search(/\S/)));
}

export function topOf(document: Document): Located {
  return document.at({ start: 0, end: 0 });
}
