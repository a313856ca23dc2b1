import { getNodeValue, parseTree, type Node } from 'jsonc-parser';
import { asObject, type JsonObject } from '../../basics/json';
import type { Document, Span } from '../document';

/** A guess, far above real schemas. The parser recurses, so deeper JSON is not read. */
const MOST_DEPTH = 200;

/** Half-typed JSON gives what could be read of it. */
export function jsonTreeOf(document: Document): Node | undefined {
  return document.remember('json', () => (isTooDeep(document.text) ? undefined : parseTree(document.text)));
}

/** Empty where there is no such file, or it holds no object. */
export function jsonObjectOf(document: Document | undefined): JsonObject {
  const tree = document && jsonTreeOf(document);
  return tree ? document.remember('json object', () => asObject(getNodeValue(tree))) : {};
}

function isTooDeep(text: string): boolean {
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:[^"\\\n]+|\\.)*"?|[[\]{}]/g)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    if (depth > MOST_DEPTH) return true;
  }
  return false;
}

export function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

/** The key that a value stands under. */
export function keySpanOf(value: Node): Span {
  return spanOf(value.parent?.type === 'property' ? (value.parent.children?.[0] ?? value) : value);
}

/** What to delete to take some keys out of an object, with their commas. The spans do not overlap. */
export function removalsOf(object: Node, keys: string[]): Span[] {
  const properties = object.children ?? [];
  const isDropped = (property: Node): boolean => keys.includes(String(property.children?.[0]?.value));
  const lastKept = properties.findLastIndex((property) => !isDropped(property));
  return properties.flatMap((property, index) => {
    if (!isDropped(property)) return [];
    const { start, end } = spanOf(property);
    if (index < lastKept) return { start, end: properties[index + 1]?.offset ?? end };
    const previous = properties[index - 1];
    return { start: previous ? spanOf(previous).end : start, end };
  });
}
