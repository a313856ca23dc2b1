import type { Document, Span } from '../document';
import { variabilityOfName } from '../variability';
import { passageAt, slotAt, type PromptPart } from '../pieces';
import { childrenOf, isPython, type SyntaxNode } from './syntax';

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '', '\n': '' };
/** Filled in later, by `format` or by a template library. */
const PLACEHOLDER = /\{\{ ?(\w+) ?\}\}|(?<!\{)\{(\w+)\}/g;
const OPENING = /^([a-z]{0,2})("""|'''|["'`])/i;

/** The pieces of a string literal. `evaluate` gives those of an expression inside it. */
export function literalPieces(
  document: Document,
  node: SyntaxNode,
  evaluate: (node: SyntaxNode) => PromptPart[],
): PromptPart[] {
  const [opening = '', prefix = '', quote = ''] =
    OPENING.exec(document.text.slice(node.from, node.from + 5)) ?? [];
  const isClosed = node.to - node.from > opening.length && document.text.endsWith(quote, node.to);
  const isFormatted = node.name === 'FormatString';
  const text = (span: Span): PromptPart[] => {
    if (span.end <= span.start) return [];
    const source = document.slice(span);
    const plain = /r/i.test(prefix)
      ? source
      : source.replace(/\\([^xu])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
    return [passageAt(document, span, isFormatted ? plain.replace(/([{}])\1/g, '$1') : plain)];
  };
  const span = { start: node.from + opening.length, end: node.to - (isClosed ? quote.length : 0) };
  const holes =
    node.name === 'String' ? placeholdersIn(document, span) : expressionsIn(document, node, evaluate);
  return [
    ...holes.flatMap((hole, index) => [
      ...text({ start: holes[index - 1]?.end ?? span.start, end: hole.start }),
      ...hole.pieces,
    ]),
    ...text({ start: holes.at(-1)?.end ?? span.start, end: span.end }),
  ];
}

type Hole = Span & { pieces: PromptPart[] };

function expressionsIn(
  document: Document,
  node: SyntaxNode,
  evaluate: (node: SyntaxNode) => PromptPart[],
): Hole[] {
  return node.getChildren(isPython(document.file) ? 'FormatReplacement' : 'Interpolation').map((hole) => {
    const [expression] = childrenOf(hole);
    const pieces = expression ? evaluate(expression) : [];
    const span = { start: hole.from, end: hole.to };
    const [only] = pieces;
    if (only?.kind !== 'slot' || pieces.length > 1) return { ...span, pieces };
    // A format such as `:%Y-%m-%d` leaves only the day of a clock.
    const format = hole.getChild('FormatSpec');
    const isDay =
      only.holds === 'clock' &&
      format &&
      variabilityOfName(`now${document.text.slice(format.from, format.to)}`).pace === 'day';
    return { ...span, pieces: [{ ...only, ...span, pace: isDay ? 'day' : only.pace }] };
  });
}

function placeholdersIn(document: Document, span: Span): Hole[] {
  return [...document.slice(span).matchAll(PLACEHOLDER)].map(({ 0: whole, 1: doubled, 2: single, index }) => {
    const hole = document.at({ start: span.start + index, end: span.start + index + whole.length });
    return { ...hole, pieces: [slotAt(hole, variabilityOfName(doubled ?? single ?? ''))] };
  });
}
