import { parser, type BlockParser } from '@lezer/markdown';
import type { Document, Span } from './document';
import { frontMatterOf } from './front-matter';

export interface Heading extends Span {
  title: string;
  level: number;
}

export interface Outline {
  headings: Heading[];
  /** Code spans and code blocks. */
  code: Span[];
  /** Comments that stand as blocks of their own. */
  comments: Span[];
}

/** A guess, far above what people write. Each level of a list or a quote reads its line again. */
const MOST_BLOCK_DEPTH = 64;

const skipDeepLine: BlockParser = {
  name: 'DeepLine',
  before: 'IndentedCode',
  parse(context) {
    if (context.depth <= MOST_BLOCK_DEPTH) return false;
    context.nextLine();
    return true;
  },
};

/** Only code spans matter within a paragraph, and the rest would double the time. */
const outlineParser = parser.configure({
  remove: ['Emphasis', 'Link', 'Image', 'LinkEnd', 'Entity', 'HTMLTag', 'HardBreak', 'LinkReference'],
  parseBlock: [skipDeepLine],
});
const HEADING = /^(?:ATX|Setext)Heading(\d)$/;
const CODE = new Set(['InlineCode', 'FencedCode', 'CodeBlock']);

export function outlineOf(document: Document): Outline {
  return document.remember('outline', () => readOutline(document));
}

function readOutline(document: Document): Outline {
  const { bodyStart } = frontMatterOf(document);
  const outline: Outline = { headings: [], code: [], comments: [] };
  const cursor = outlineParser.parse(document.text.slice(bodyStart)).cursor();
  while (cursor.next()) {
    const span = { start: bodyStart + cursor.from, end: bodyStart + cursor.to };
    if (CODE.has(cursor.name)) outline.code.push(span);
    else if (cursor.name === 'CommentBlock') outline.comments.push(...closedComment(document, span));
    else {
      const level = Number(HEADING.exec(cursor.name)?.[1]);
      if (level) outline.headings.push({ ...span, level, title: titleOf(document.slice(span)) });
    }
  }
  return outline;
}

/** The block runs to the end of the comment's last line, but text after the comment is still sent. */
function closedComment(document: Document, span: Span): Span[] {
  const length = document.slice(span).indexOf('-->');
  return length < 0 ? [] : [{ start: span.start, end: span.start + length + '-->'.length }];
}

function titleOf(heading: string): string {
  const [line = ''] = heading.split('\n', 1);
  return line.replace(/^#+|[`*]/g, '').trim();
}
