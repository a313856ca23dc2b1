import type { parser } from '@lezer/javascript';
import type { Document, Span } from '../document';

export type SyntaxNode = ReturnType<typeof parser.parse>['topNode'];

const PUNCTUATION = /^(?:[^A-Za-z]|.*Comment$|Interpolation(?:Start|End)$)/;

/** Each grammar is large, so it is loaded only for a file that needs it. Broken code still gives a tree. */
export async function parseSource({ file, text }: Document): Promise<SyntaxNode> {
  if (isPython(file)) return (await import('@lezer/python')).parser.parse(text).topNode;
  const dialect = /\.[cm]?ts$/i.test(file) ? 'ts' : /\.tsx$/i.test(file) ? 'ts jsx' : 'jsx';
  return (await import('@lezer/javascript')).parser.configure({ dialect }).parse(text).topNode;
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
