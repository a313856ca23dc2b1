import { applyEdits, createScanner, findNodeAtLocation, parseTree, type Edit, type Node } from 'jsonc-parser';
import type { Key } from './controls/controls';

// The `modify` of jsonc-parser lays out the neighbouring lines anew. These edits only add to them.

const USUAL_INDENT = '  ';

/** The text with a value at `keys`, where all but the last key lead to a table or a list that is there. */
export function withJsonValue(text: string, keys: Key[], value: unknown): string {
  const { eol, unit } = layoutOf(text);
  const tree = parseTree(text, [], { allowTrailingComma: true });
  if (!tree) return withJsonValue(`${text}${/[^\n]$/.test(text) ? eol : ''}{}${eol}`, keys, value);
  const old = findNodeAtLocation(tree, keys);
  if (old)
    return applyEdits(text, [{ offset: old.offset, length: old.length, content: JSON.stringify(value) }]);
  const parent = findNodeAtLocation(tree, keys.slice(0, -1)) as Node;
  const name = parent.type === 'object' ? `${JSON.stringify(keys.at(-1))}: ` : '';
  const last = parent.children?.at(-1);
  if (last && !text.slice(parent.offset, endOf(parent)).includes('\n'))
    return applyEdits(text, [insertion(endOf(last), `, ${name}${JSON.stringify(value)}`)]);
  return withLastLines(text, parent, { lines: name + JSON.stringify(value, null, unit), unit, eol });
}

/** After any comment that ends the last line, which so stays with that line. */
function withLastLines(
  text: string,
  parent: Node,
  { lines, unit, eol }: Record<'lines' | 'unit' | 'eol', string>,
): string {
  const last = parent.children?.at(-1);
  const outerIndent = indentAt(text, parent.offset);
  const closing = endOf(parent) - 1;
  const contentEnd = text.slice(0, closing).trimEnd().length;
  const indented = `\n${lines}`.replaceAll(
    '\n',
    eol + (last ? indentAt(text, last.offset) : outerIndent + unit),
  );
  const closingLine = text.slice(contentEnd, closing).includes('\n') ? '' : eol + outerIndent;
  const added = applyEdits(text, [insertion(contentEnd, indented + closingLine)]);
  return last && !isCommaNext(text, endOf(last)) ? applyEdits(added, [insertion(endOf(last), ',')]) : added;
}

/** How a text ends its lines, and what one level of it is indented by. */
export function layoutOf(text: string): { eol: string; unit: string } {
  return {
    eol: text.includes('\r\n') ? '\r\n' : '\n',
    unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? USUAL_INDENT,
  };
}

export function insertion(offset: number, content: string): Edit {
  return { offset, length: 0, content };
}

export function endOf({ offset, length }: Node): number {
  return offset + length;
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function isCommaNext(text: string, offset: number): boolean {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',';
}
