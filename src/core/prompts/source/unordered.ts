import { slotAt, type Slot } from '../pieces';
import type { Expression, Resolver } from './resolver';
import { childrenOf, codeOf, isPython, spanOfNode, type SyntaxNode } from './syntax';

/** Python orders a set by hashes that change with each process, and a folder as the file system does. */
const UNORDERED =
  /^(?:(?:list|tuple)\()?(?:(?:(?:frozen)?set|os\.(?:listdir|scandir)|glob\.i?glob)\(|[\w.()"'/]+\.(?:iterdir|r?glob)\([^()]*\)$)/;

/** A value at `node`, if `listed` goes through a collection that has no order. */
export function unorderedSlot(
  resolver: Resolver,
  { node, frame }: Expression,
  listed = node,
): Slot | undefined {
  const { document } = frame.scope;
  if (!isPython(document.file)) return undefined;
  let collection = listed;
  for (let inner = sourceOf(collection); inner; inner = sourceOf(collection)) collection = inner;
  const origin = resolver.originOf({ node: collection, frame });
  if (
    !origin.node.name.startsWith('Set') &&
    !UNORDERED.test(codeOf(origin.frame.scope.document, origin.node))
  )
    return undefined;
  const slot = slotAt(document.at(spanOfNode(node)), { pace: 'unknown', holds: 'unordered', isProven: true });
  return { ...slot, origin: document.at(spanOfNode(collection)) };

  /** What a comprehension, `list` or `tuple` takes its items from. */
  function sourceOf(list: SyntaxNode): SyntaxNode | undefined {
    const children = childrenOf(list);
    if (/^(?:ArgList|(?:Array)?ComprehensionExpression)$/.test(list.name))
      return children[children.findIndex(({ name }) => name === 'in') + 1];
    return /^(?:list|tuple)\(/.test(codeOf(document, list)) ? children[1] : undefined;
  }
}
