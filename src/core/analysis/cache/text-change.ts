import type { Block, ReadTexts } from '../../model/block';
import type { Difference, TextChange, TextChangeKind } from '../../model/cache';
import { findVolatile, type Volatile } from '../../basics/volatile';

/** How far around a difference to look: more than the longest timestamp or id that `findVolatile` knows. */
const REACH_CHARS = 100;

/** A guess that bounds the work for a text that changed throughout. */
const MOST_TEXT_CHANGES = 10;

/** The first change of each kind, such as a timestamp and, further on, an id. */
function eachTextChange(before: string, after: string): TextChange[] {
  const changes: TextChange[] = [];
  let text: string | undefined = before;
  for (let round = 0; round < MOST_TEXT_CHANGES && text !== undefined; round++) {
    const change = compareTexts(text, after);
    if (change && !changes.some(({ kind }) => kind === change.kind)) changes.push(change);
    text = change ? withChangeMade(text, after, change) : undefined;
  }
  return changes;
}

/** The earlier text with one change made, so that the next shows. Undefined where the change has no clear end. */
function withChangeMade(before: string, after: string, change: TextChange): string | undefined {
  const { kind, charOffset, line, values } = change;
  if (values) {
    const start = before.lastIndexOf(values.before, charOffset);
    return before.slice(0, start) + values.after + before.slice(start + values.before.length);
  }
  const [old, fresh] = [before.split('\n'), after.split('\n')];
  if (kind !== 'text' || old.length !== fresh.length) return undefined;
  return old.with(line - 1, fresh[line - 1] as string).join('\n');
}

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
export async function textChangesOf(difference: Difference, textsOf: ReadTexts): Promise<TextChange[]> {
  const { before, after } = difference;
  return before && after ? compareBlocks(difference, await textsOf([before, after])) : [];
}

/** Empty where the difference is no edit of one block, or a text cannot be read back. */
export function compareBlocks({ kind, before, after }: Difference, texts: Map<Block, string>): TextChange[] {
  if (!before || !after || kind === 'tools-reordered') return [];
  const [was, is] = [texts.get(before), texts.get(after)];
  if (was === undefined || is === undefined) return [];
  // A tool call's arguments are listed one a line.
  return eachTextChange(...withCallIds([before, was], [after, is])).map((change) =>
    change.kind === 'line-order' && after.kind === 'toolCall' ? { ...change, kind: 'key-order' } : change,
  );
}

/** A tool call's id is no part of its text, and is shown where nothing else differs. */
export function withCallIds([before, was]: [Block, string], [after, is]: [Block, string]): [string, string] {
  if (was !== is || before.toolCallId === after.toolCallId) return [was, is];
  return [`id: ${before.toolCallId ?? ''}\n${was}`, `id: ${after.toolCallId ?? ''}\n${is}`];
}
