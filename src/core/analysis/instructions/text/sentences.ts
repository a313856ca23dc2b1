/** A message is typed, and often holds pasted text. A document is written, as an instruction file is. */
export type TextKind = 'message' | 'document';

export interface Sentence {
  /** On one line, without its list mark and its bold type. */
  text: string;
  charOffset: number;
  endOffset: number;
  /** The headings that it stands under, the nearest last. */
  headings: readonly string[];
  /** What opens the list that it stands in, as "Never:" does, or empty. */
  leadIn: string;
  /** It opens its line, or its item of a list. */
  isFirst: boolean;
  isListed: boolean;
}

/** A line, with the lines that it was wrapped into. */
interface Line {
  start: number;
  text: string;
}

const FENCE = /^\s*(?:```|~~~)/;
const LIST_MARK = /^\s*(?:[-*•+]|\d+[.)])\s+(?:\[[ x]\] )?/;
const HEADING = /^(#{1,6}) +(.*)|^\s*<([a-z][\w -]*)>\s*$/i;
/** Tables, code, markup, quoted mail and the lines of a log were pasted, not said. */
const PASTED: Record<TextKind, RegExp> = {
  document: /^(?:\s*[|{}$]|\s*<(?:\/|!|example)| {4}|\t)/,
  message:
    /^(?:\s*[>|{}<$❯➜⎿]| {4}|\t|\s*(?:\/\/|--- |=== |at \S+ \(|\[?\d{2,4}[-:/]\d\d|\[\w+\] |\S+:\d+(?::\d+)?:? |npm (?:ERR|WARN)|(?:\w*error|\w*exception|warning|fatal|panic|hint)(?:\[\w+\]| \w+\d)?:))/i,
};
/** Text that a document shows and does not mean. */
const SHOWN_ONLY = [
  { start: /^\s*<!--/, end: /-->/ },
  { start: /^\s*<(?:\w+[-_])?examples?\b/i, end: /<\/(?:\w+[-_])?examples?>/i },
];
const SENTENCE_END =
  /(?:[.!?] |[。！？])(?<=[^\s\d][.!?] |\d[!?] |\S\d\. |[。！？])(?<!\b(?:e\.g|i\.e|etc|vs|z\. ?B)\. )/g;
/** Editors wrap at 72 to 120 columns, and a word may take a dozen of them. */
const LEAST_WRAPPED_CHARS = 60;

export function sentencesOf(text: string, kind: TextKind = 'message'): Sentence[] {
  const sentences: Sentence[] = [];
  let headings: string[] = [];
  let leadIn = { text: '', indent: -1 };
  for (const line of linesOf(text, kind)) {
    const heading = HEADING.exec(line.text);
    if (heading) {
      const [, marks, title = '', tag] = heading;
      const level = marks?.length ?? 1;
      headings = [...Array.from({ length: level - 1 }, (_, at) => headings[at] ?? ''), tidy(tag ?? title)];
      leadIn = { text: '', indent: -1 };
      continue;
    }
    const isListed = LIST_MARK.test(line.text);
    const indent = isListed ? line.text.search(/\S/) : -1;
    if (indent <= leadIn.indent) leadIn = { text: '', indent: -1 };
    const own = split(line, { headings, leadIn: leadIn.text, isListed });
    for (const sentence of own) sentences.push(sentence);
    const last = own.at(-1)?.text ?? '';
    if (endsInColon(last) || /^\*\*[^*.]+\*\*\s*$/.test(line.text)) leadIn = { text: last, indent };
  }
  return sentences;
}

export function endsInColon(text: string): boolean {
  return text.endsWith(':') || text.endsWith('：');
}

function split(line: Line, context: Pick<Sentence, 'headings' | 'leadIn' | 'isListed'>): Sentence[] {
  const { headings, leadIn, isListed } = context;
  const sentences: Sentence[] = [];
  for (let start = 0, end = 0; start < line.text.length; start = end) {
    SENTENCE_END.lastIndex = start;
    end = SENTENCE_END.test(line.text) ? SENTENCE_END.lastIndex : line.text.length;
    const part = line.text.slice(start, end);
    const text = tidy(part);
    const charOffset = line.start + start;
    const endOffset = charOffset + part.trimEnd().length;
    if (text)
      sentences.push({
        text,
        charOffset,
        endOffset,
        headings,
        leadIn,
        isListed,
        isFirst: sentences.length === 0,
      });
  }
  return sentences;
}

function tidy(text: string): string {
  return text
    .replace(/^\s*(?:> ?)+/, '')
    .replace(LIST_MARK, '')
    .replace(/\*\*(?![/*])(?<!\/\*\*)|^<[\w-]+>|<\/[\w-]+>$/g, '')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

/** The lines that are prose. */
function linesOf(text: string, kind: TextKind): Line[] {
  const lines: Line[] = [];
  let open: Line | undefined;
  let skipUntil = /^---\r?\n\w+:/.test(text) ? /^---\s*$(?<=.)/ : undefined;
  let start = 0;
  for (const row of text.split('\n')) {
    const before = open;
    open = undefined;
    if (skipUntil) skipUntil = start > 0 && skipUntil.test(row) ? undefined : skipUntil;
    else if (FENCE.test(row)) skipUntil = /```.*```/.test(row) ? undefined : FENCE;
    else if (before && continues(before.text, row, kind)) (open = before).text += ` ${row}`;
    else {
      const end = kind === 'document' ? SHOWN_ONLY.find((each) => each.start.test(row))?.end : undefined;
      if (end) skipUntil = end.test(row) ? undefined : end;
      else if (row.trim() && (LIST_MARK.test(row) || !PASTED[kind].test(row)))
        lines.push((open = { start, text: row }));
    }
    start += row.length + 1;
  }
  return lines;
}

/** People who type start each line in lower case, so in a message only a long line counts as wrapped. */
function continues(line: string, next: string, kind: TextKind): boolean {
  if (
    line.startsWith('#') ||
    /[.!?:>|]\s*$/.test(line.slice(-4)) ||
    !/^\s*[\w`(]/.test(next) ||
    LIST_MARK.test(next)
  )
    return false;
  const isLong = line.length >= LEAST_WRAPPED_CHARS;
  return kind === 'document'
    ? /^\s*[a-z`(]/.test(next)
    : isLong &&
        /^ {0,3}[a-z]/.test(next) &&
        /(?:,|\b(?:the|a|to|of|in|and|or|not|unless))\s*$/.test(line.slice(-10));
}
