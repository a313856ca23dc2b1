import type { Block, ReadTexts } from '../../model/block';
import type { Difference, TextChange, TextChangeKind } from '../../model/cache';
import { findVolatile, type Volatile } from '../../basics/volatile';

/** How far around a difference to look: more than the longest timestamp or id that `findVolatile` knows. */
const REACH_CHARS = 100;

/** Null for equal texts. */
export function compareTexts(before: string, after: string): TextChange | null {
  if (before === after) return null;
  let charOffset = 0;
  while (before.charCodeAt(charOffset) === after.charCodeAt(charOffset)) charOffset++;
  // Two emoji can share their first half.
  if (/[\uD800-\uDBFF]/.test(before.charAt(charOffset - 1))) charOffset--;
  const lines = before.slice(0, charOffset).split('\n');
  const place = { charOffset, line: lines.length, column: (lines.at(-1) as string).length + 1 };
  const rearranged = rearrangement(before, after);
  if (rearranged) return { ...place, kind: rearranged };
  const [was, is] = [volatileAt(before, charOffset), volatileAt(after, charOffset)];
  if (!was || !is || was.kind !== is.kind) return { ...place, kind: 'text' };
  return { ...place, kind: is.kind, values: { before: was.text, after: is.text } };
}

function volatileAt(text: string, charOffset: number): Volatile | undefined {
  const start = Math.max(0, charOffset - REACH_CHARS);
  return findVolatile(text.slice(start, charOffset + REACH_CHARS)).find(
    (found) =>
      start + found.charOffset <= charOffset && charOffset <= start + found.charOffset + found.text.length,
  );
}

/** Set where the texts say the same in another order or spacing. */
function rearrangement(before: string, after: string): TextChangeKind | undefined {
  const agree = (normal: (text: string) => string): boolean => normal(before) === normal(after);
  if (agree((text) => text.replace(/\s+/g, ''))) return 'spacing';
  if (agree(withSortedKeys)) return 'key-order';
  if (agree((text) => text.split('\n').map(withSortedKeys).join('\n'))) return 'key-order';
  return agree((text) => text.split('\n').sort().join('\n')) ? 'line-order' : undefined;
}

/** The text, with the keys of the JSON that it ends in put in order. */
function withSortedKeys(text: string): string {
  const start = text.search(/[[{]/);
  if (start < 0 || !/[\]}]$/.test(text.trimEnd())) return text;
  const sorted = (_key: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  try {
    return text.slice(0, start) + JSON.stringify(JSON.parse(text.slice(start), sorted));
  } catch {
    return text;
  }
}

/** Reads the two versions of an edited block back, and compares them. */
export async function textChangeOf(difference: Difference, textsOf: ReadTexts): Promise<TextChange | null> {
  const { before, after } = difference;
  return before && after ? compareBlocks(difference, await textsOf([before, after])) : null;
}

/** Null where the difference is no edit of one block, or a text is not to be had. */
export function compareBlocks(
  { kind, before, after }: Difference,
  texts: Map<Block, string>,
): TextChange | null {
  if (!before || !after || kind === 'tools-reordered') return null;
  const [was, is] = [texts.get(before), texts.get(after)];
  if (was === undefined || is === undefined) return null;
  const change = compareTexts(...withCallIds([before, was], [after, is]));
  // A tool call's arguments are listed one a line.
  return change?.kind === 'line-order' && after.kind === 'toolCall'
    ? { ...change, kind: 'key-order' }
    : change;
}

/** A tool call's id is no part of its text, and is shown where nothing else differs. */
export function withCallIds([before, was]: [Block, string], [after, is]: [Block, string]): [string, string] {
  if (was !== is || before.toolCallId === after.toolCallId) return [was, is];
  return [`id: ${before.toolCallId ?? ''}\n${was}`, `id: ${after.toolCallId ?? ''}\n${is}`];
}
