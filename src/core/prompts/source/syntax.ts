import type { parser } from '@lezer/javascript';
import type { Document, Span } from '../document';
import { reusableSyntax } from './reusable-syntax';

export type Grammar = typeof parser;
export type Tree = ReturnType<Grammar['parse']>;
export type SyntaxNode = Tree['topNode'];

/** How a string is written: `f"""` has the prefix `f` and the quote `"""`. */
export interface Literal extends Span {
  prefix: string;
  quote: string;
  isClosed: boolean;
}

export const LITERAL = /^(?:String|FormatString|TemplateString)$/;
const OPENING = /^([a-z]{0,2})("""|'''|["'`])/i;
const PUNCTUATION = /^(?:[^A-Za-z]|.*Comment$|Interpolation(?:Start|End)$)/;
/** A guess: no clock, format or name is longer. */
const MOST_CODE_CHARS = 300;

/** Measured: sound code takes under a tenth of this. Recovering from a long run of errors takes quadratic time. */
const MOST_PARSE_MS = { base: 2000, perChar: 0.005 };
const STEPS_PER_LOOK = 64;

/** Each grammar is large, so it is loaded only for a file that needs it. It also reads all that the file imports. */
export async function grammarFor(file: string): Promise<Grammar> {
  return isPython(file) ? (await import('@lezer/python')).parser : (await import('@lezer/javascript')).parser;
}

/** Broken code still gives a tree, unless that takes too long. */
export function treeOf(document: Document, grammar: Grammar): Tree | undefined {
  return document.remember('syntax', () => {
    const { file, text } = document;
    const before = document.beforeEdit('syntax');
    const parse = (isPython(file) ? grammar : grammar.configure({ dialect: dialectOf(file) })).startParse(
      text,
      before && reusableSyntax(before.value as Tree, before.text, text),
    );
    const deadlineMs = Date.now() + MOST_PARSE_MS.base + text.length * MOST_PARSE_MS.perChar;
    for (let step = 1; step % STEPS_PER_LOOK > 0 || Date.now() < deadlineMs; step++) {
      const tree = parse.advance();
      if (tree) return tree;
    }
    return undefined;
  });
}

function dialectOf(file: string): string {
  return /\.[cm]?ts$/i.test(file) ? 'ts' : /\.tsx$/i.test(file) ? 'ts jsx' : 'jsx';
}

/** The grammars let a string run to the end of its line without an error, so such strings are counted too. */
export function countSyntaxErrors(document: Document, grammar: Grammar): number {
  const cursor = treeOf(document, grammar)?.cursor();
  let count = 0;
  while (cursor?.next())
    if (cursor.type.isError || (LITERAL.test(cursor.name) && !literalOf(document, cursor).isClosed)) count++;
  return cursor ? count : Infinity;
}

export function isPython(file: string): boolean {
  return /\.py$/i.test(file);
}

/** Its span is what lies between the quotes. */
export function literalOf({ text }: Document, { from, to }: Pick<SyntaxNode, 'from' | 'to'>): Literal {
  const [opening = '', prefix = '', quote = ''] = OPENING.exec(text.slice(from, from + 5)) ?? [];
  const isClosed = to - from >= opening.length + quote.length && text.endsWith(quote, to);
  return { start: from + opening.length, end: to - (isClosed ? quote.length : 0), prefix, quote, isClosed };
}

/** The start of a node's source. */
export function codeOf({ text }: Document, node: SyntaxNode | null | undefined): string {
  return node ? text.slice(node.from, Math.min(node.to, node.from + MOST_CODE_CHARS)) : '';
}

/** A name or a key, without quotes or brackets. */
export function nameOf(document: Document, node: SyntaxNode | null | undefined): string {
  return codeOf(document, node).replace(/^\[?["']|["']\]?$/g, '');
}

/** Without brackets, commas, comments and errors. */
export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling)
    if (!PUNCTUATION.test(child.name)) children.push(child);
  return children;
}

export function spanOfNode({ from, to }: SyntaxNode): Span {
  return { start: from, end: to };
}

/** The terms of `a + b + c`, in a loop, since the tree is as deep as the sum is long. */
export function termsOf(document: Document, node: SyntaxNode): SyntaxNode[] {
  const terms: SyntaxNode[] = [];
  let rest = node;
  while (rest.name === 'BinaryExpression') {
    const [left, operator, right] = childrenOf(rest);
    if (!left || !right || codeOf(document, operator) !== '+') break;
    terms.push(right);
    rest = left;
  }
  return [rest, ...terms.reverse()];
}

/** The pairs of an object or a dictionary, and the keyword arguments of a call. */
export function entriesOf(node: SyntaxNode | null): { key: SyntaxNode; value: SyntaxNode }[] {
  if (node?.name === 'ObjectExpression') {
    return node.getChildren('Property').flatMap((property) => {
      const [key, value = key] = childrenOf(property);
      return key && value ? { key, value: value.name === 'ParamList' ? property : value } : [];
    });
  }
  const marks = [...(node?.getChildren(':') ?? []), ...(node?.getChildren('AssignOp') ?? [])];
  return marks.flatMap(({ prevSibling: key, nextSibling: value }) => (key && value ? { key, value } : []));
}

/** The arguments of a call that are given by position. */
export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const children = childrenOf(call.getChild('ArgList'));
  const keywordAt = children.findIndex(({ name }) => name === 'AssignOp');
  return keywordAt < 0 ? children : children.slice(0, keywordAt - 1);
}
