import type { Document, Located, Span } from '../document';
import { formattedAs, variabilityOfName } from '../variability';
import { loneSlotIn, passageAt, slotAt, type Passage, type PromptPart, type Slot } from '../pieces';
import { childrenOf, codeOf, isPython, literalOf, spanOfNode, type SyntaxNode } from './syntax';

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '', '\n': '' };
/** Filled in later, by `format` or by a template library. */
const PLACEHOLDER = /\{\{ ?(\w+) ?\}\}|(?<!\{)\{(\w+)(?::%[^{}]{1,40})?\}/g;
/** These are placeholders only in a string that is seen to be formatted. */
export const POSITION_PLACEHOLDER = /(?<!\{)\{(?::[^{}]{1,40})?\}/g;
export const PERCENT_PLACEHOLDER = /%(?:\((\w+)\))?[sdr]/g;

type Hole = Span & { pieces: PromptPart[] };

/** The pieces of a string literal. `evaluate` gives those of an expression inside it. */
export function literalPieces(
  document: Document,
  node: SyntaxNode,
  evaluate: (node: SyntaxNode) => PromptPart[],
): PromptPart[] {
  const literal = literalOf(document, node);
  const decode = (source: string): string => {
    const plain = /r/i.test(literal.prefix) ? source : unescaped(source);
    return node.name === 'FormatString' ? plain.replace(/([{}])\1/g, '$1') : plain;
  };
  // The same passage is given each time, so that its size is counted once.
  const passageOf = (span: Span): Passage =>
    document.remember(`string ${span.start}`, () => passageAt(document, span, decode(document.slice(span))));
  const holes =
    node.name === 'String'
      ? placeholdersIn(document.at(literal), PLACEHOLDER)
      : expressionsIn(document, node, evaluate);
  return around(holes, literal, passageOf);
}

/** The same pieces, with each match of a pattern in their text as a placeholder. */
export function withPlaceholders(pieces: PromptPart[], pattern: RegExp): PromptPart[] {
  return pieces.flatMap((piece) => {
    const holes = piece.kind === 'text' ? placeholdersIn(piece, pattern) : [];
    const { document } = piece;
    if (holes.length === 0) return piece;
    const parts = around(holes, piece, (span) => passageAt(document, span, unescaped(document.slice(span))));
    return parts.map((part) => ({ ...part, branch: piece.branch }));
  });
}

/** A lone value is shown where it enters the text, and not where it was made. */
export function shownAt(pieces: PromptPart[], { document, start, end }: Located, format = ''): PromptPart[] {
  const slot = loneSlotIn(pieces);
  return slot ? [{ ...formattedAs(slot, format), document, start, end }] : pieces;
}

function unescaped(source: string): string {
  return source.replace(/\\([^xu])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

function around(holes: Hole[], { start, end }: Span, passageOf: (span: Span) => Passage): PromptPart[] {
  const text = (span: Span): Passage[] => (span.end > span.start ? [passageOf(span)] : []);
  return [
    ...holes.flatMap((hole, index) => [
      ...text({ start: holes[index - 1]?.end ?? start, end: hole.start }),
      ...hole.pieces,
    ]),
    ...text({ start: holes.at(-1)?.end ?? start, end }),
  ];
}

function expressionsIn(
  document: Document,
  node: SyntaxNode,
  evaluate: (node: SyntaxNode) => PromptPart[],
): Hole[] {
  return node.getChildren(isPython(document.file) ? 'FormatReplacement' : 'Interpolation').map((hole) => {
    const [expression] = childrenOf(hole);
    const at = document.at(spanOfNode(hole));
    const format = codeOf(document, hole.getChild('FormatSpec'));
    return { ...at, pieces: expression ? shownAt(evaluate(expression), at, format) : [] };
  });
}

function placeholdersIn(source: Located, pattern: RegExp): Hole[] {
  const { document, start } = source;
  return [...document.slice(source).matchAll(pattern)].map(({ 0: whole, 1: first, 2: second, index }) => {
    const hole = document.at({ start: start + index, end: start + index + whole.length });
    const variability = formattedAs(variabilityOfName(first ?? second ?? ''), whole);
    const slot: Slot = { ...slotAt(hole, variability), isPlaceholder: true };
    return { ...hole, pieces: [slot] };
  });
}
