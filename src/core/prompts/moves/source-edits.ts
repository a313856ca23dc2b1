// Moves text in source code: within its string, or to a new string in the same list or sum.
import type { Document, Edit, Located } from '../document';
import {
  childrenOf,
  codeOf,
  LITERAL,
  literalOf,
  spanOfNode,
  termsOf,
  type SyntaxNode,
  type Tree,
} from '../source/syntax';
import { gapAfter, gapBefore, removalFrom, type Run } from './text-edits';

/** One of the things that are joined. What is no string has no quotes. */
interface Operand extends Run {
  node: SyntaxNode;
  opening: string;
  closing: string;
}

const SEQUENCE = /^(?:ArrayExpression|ContinuedString|BinaryExpression)$/;
/** Anything else between two operands, such as a comment, would be lost or copied. */
const PLAIN_SEPARATOR = /^[\s,+\\]*$/;
/** A guess at how many operands a closing cue may have. Each try parses the file again. */
const MOST_PLACES = 5;

/** The string that holds all of a span, if one does. */
export function stringAround(tree: Tree, source: Located): Run | undefined {
  const [first, last] = endsOf(tree, source);
  return first?.opening && first.node.from === last?.node.from ? first : undefined;
}

/** Where text that a variable holds is put into another string or a list: the first use of that variable. */
export function useOfVariable(tree: Tree, source: Located): Located | undefined {
  const { document } = source;
  const statement = endsOf(tree, source)[0]?.node.parent;
  if (!statement || !/^(?:VariableDeclaration|AssignStatement)$/.test(statement.name)) return undefined;
  const name = codeOf(document, statement.getChild('VariableDefinition') ?? statement.firstChild);
  for (const cursor = tree.cursorAt(statement.to, -1); cursor.next();) {
    if (
      cursor.name !== 'VariableName' ||
      cursor.from < statement.to ||
      codeOf(document, cursor.node) !== name
    )
      continue;
    const { node } = cursor;
    const isHole = /^(?:Interpolation|FormatReplacement)$/.test(node.parent?.name ?? '');
    return document.at(spanOfNode((isHole && node.parent) || node));
  }
  return undefined;
}

/** The ways to make the text an operand of its own, near the end. `endsLine` says that a line ends there. */
export function operandMoves(tree: Tree, source: Located, endsLine: boolean): Edit[][] {
  const { document } = source;
  const [first, last] = endsOf(tree, source);
  const operands = first ? operandsBeside(document, first.node) : [];
  const next = operands.findIndex(({ from }) => from === last?.node.from) + 1;
  if (!first || !last || next === 0 || next === operands.length) return [];
  const nextStart = operands[next]?.from ?? 0;
  const separator = document.text.slice(last.node.to, nextStart);
  if (!PLAIN_SEPARATOR.test(separator)) return [];
  const removal = removalAmong(first, last, source, { separator, nextStart });
  const texts = newOperands(first, last, document.slice(source), endsLine);
  return operands
    .slice(Math.max(next, operands.length - MOST_PLACES))
    .reverse()
    .flatMap(({ to }) =>
      texts.map((text) => [removal, { document, start: to, end: to, text: separator + text }]),
    );
}

/** Whether the list or its items bring the line feeds is not known, so each way is tried, the likeliest first. */
function newOperands(first: Operand, last: Operand, text: string, endsLine: boolean): string[] {
  const written = (before: string, after: string): string =>
    first.opening + (first.opening && before) + text + (last.closing && after) + last.closing;
  const spaced = [written('', last.lineFeed), written(first.lineFeed.repeat(2), '')];
  const plain = first.node.parent?.name === 'ArrayExpression' ? [written('', '')] : [];
  return [...plain, ...(endsLine ? spaced : spaced.reverse())];
}

/** What the first and the last operand hold besides stays, with its quotes. */
function removalAmong(
  first: Operand,
  last: Operand,
  source: Located,
  { separator, nextStart }: { separator: string; nextStart: number },
): Edit {
  const { document } = source;
  const keepsHead = source.start - gapBefore(first, source.start).length > first.start;
  const tailStart = source.end + gapAfter(last, source.end).length;
  const keepsTail = tailStart < last.end;
  if (first.node.from === last.node.from && (keepsHead || keepsTail)) return removalFrom(first, source);
  return {
    document,
    start: keepsHead ? source.start : first.node.from,
    end: keepsTail ? tailStart : nextStart,
    text: (keepsHead ? first.closing + separator : '') + (keepsTail ? last.opening : ''),
  };
}

function endsOf(tree: Tree, { document, start, end }: Located): (Operand | undefined)[] {
  return [tree.resolveInner(start, 1), tree.resolveInner(end, -1)].map((inner) => {
    let node: SyntaxNode | null = inner;
    while (node && !LITERAL.test(node.name) && !SEQUENCE.test(node.parent?.name ?? '')) node = node.parent;
    return node ? operandOf(document, node) : undefined;
  });
}

function operandOf(document: Document, node: SyntaxNode): Operand {
  if (!LITERAL.test(node.name))
    return { ...document.at(spanOfNode(node)), node, opening: '', closing: '', lineFeed: '' };
  const literal = literalOf(document, node);
  const hasLines = /(?<!\\)\n/.test(document.slice(literal));
  const { prefix, quote } = literal;
  return {
    ...document.at(literal),
    node,
    opening: prefix + quote,
    closing: quote,
    lineFeed: hasLines ? '\n' : '\\n',
  };
}

function operandsBeside(document: Document, node: SyntaxNode): SyntaxNode[] {
  let whole = node.parent;
  if (!whole || !SEQUENCE.test(whole.name)) return [];
  if (whole.name !== 'BinaryExpression') return childrenOf(whole);
  while (whole.parent?.name === 'BinaryExpression' && whole.parent.from === whole.from) whole = whole.parent;
  return termsOf(document, whole);
}
