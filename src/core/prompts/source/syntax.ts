import type { parser } from '@lezer/javascript';
import { InputError } from '../../basics/input-error';
import type { Document, Span } from '../document';

export type SyntaxNode = ReturnType<typeof parser.parse>['topNode'];

const PUNCTUATION = /^(?:[^A-Za-z]|.*Comment$|Interpolation(?:Start|End)$)/;

/** Sound code takes under a tenth of this. Recovering from a long run of errors takes quadratic time. */
const MOST_PARSE_MS = { base: 2000, perChar: 0.005 };
const STEPS_PER_LOOK = 64;

/** Broken code still gives a tree, unless that takes too long. */
export async function parseSource({ file, text }: Document): Promise<SyntaxNode> {
  const parse = (await parserFor(file)).startParse(text);
  const deadlineMs = Date.now() + MOST_PARSE_MS.base + text.length * MOST_PARSE_MS.perChar;
  for (let step = 1; step % STEPS_PER_LOOK > 0 || Date.now() < deadlineMs; step++) {
    const tree = parse.advance();
    if (tree) return tree.topNode;
  }
  throw new InputError(`${file}: its syntax is too broken to be parsed within the time limit.`);
}

/** Each grammar is large, so it is loaded only for a file that needs it. */
async function parserFor(file: string): Promise<typeof parser> {
  if (isPython(file)) return (await import('@lezer/python')).parser;
  const dialect = /\.[cm]?ts$/i.test(file) ? 'ts' : /\.tsx$/i.test(file) ? 'ts jsx' : 'jsx';
  return (await import('@lezer/javascript')).parser.configure({ dialect });
}

export function isPython(file: string): boolean {
  return /\.py$/i.test(file);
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

/** The pairs of an object or a dictionary, and the keyword arguments of a call. */
export function entriesOf(node: SyntaxNode | null): { key: SyntaxNode; value: SyntaxNode }[] {
  if (node?.name === 'ObjectExpression') {
    return node.getChildren('Property').flatMap((property) => {
      const [key, value = key] = childrenOf(property);
      return key && value ? { key, value } : [];
    });
  }
  const marks = [...(node?.getChildren(':') ?? []), ...(node?.getChildren('AssignOp') ?? [])];
  return marks.flatMap(({ prevSibling: key, nextSibling: value }) => (key && value ? { key, value } : []));
}
