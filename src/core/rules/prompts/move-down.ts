// The fix that moves a changing value below the stable text of its prompt.
import { JSON_FILE, SOURCE_FILE } from '../../views/prompt-files';
import type { Located } from '../../prompts/document';
import { passagesIn, TOP_BRANCH, type PromptPart, type Prompt, type Slot } from '../../prompts/pieces';
import { appendAt, removalOf } from './edits';
import type { DraftFix } from './rule';

export function moveDown(prompt: Prompt, slot: Slot): DraftFix[] {
  const { document } = slot;
  const room = roomOf(prompt, slot);
  if (!room) return [];
  const moved = statementAround(slot, room.start, room.end);
  const text = document.slice(moved);
  // A tag that opens a block, or a colon, ties the line to what follows it.
  if (/\{%|\{\{[#/]|:\s*$/.test(text) || moved.end >= room.end) return [];
  const line = document.lineAt(slot.start);
  const isWholeLines = moved.start <= line.start && moved.end >= line.end;
  const indent =
    moved.start <= line.start || room.start > line.start
      ? ''
      : (/^\s*/.exec(document.slice(line))?.[0] ?? '');
  const removal = isWholeLines
    ? removalOf(moved)
    : { ...moved, start: moved.start + (moved.start === line.start ? text.search(/\S/) : 0), text: '' };
  return [
    { title: 'Move it below the stable text', edits: [removal, appendAt(room, indent + text.trimEnd())] },
  ];
}

/** The run of text within which a value can move and still be filled in, under the same conditions and role. */
function roomOf(prompt: Prompt, slot: Slot): Located | undefined {
  const { document } = slot;
  if (slot.branch !== TOP_BRANCH || document !== prompt.document || JSON_FILE.test(document.file))
    return undefined;
  const following = prompt.pieces.slice(prompt.pieces.indexOf(slot));
  const otherRoleAt = following.findIndex(({ role }) => role !== slot.role);
  const last = following.at(otherRoleAt < 0 ? -1 : otherRoleAt - 1);
  const before = passagesIn(prompt.pieces).find(
    (piece) => piece.document === document && piece.end === slot.start,
  );
  if (SOURCE_FILE.test(document.file)) {
    const isSafe = before && last && isOneLiteral(following);
    return isSafe ? document.at({ start: before.start, end: last.end }) : undefined;
  }
  // In YAML, only a block of text can take another line.
  if (/\.ya?ml$/i.test(document.file) && !/^[|>]/.test(document.slice(prompt))) return undefined;
  if (otherRoleAt < 0 && !document.slice(prompt).includes('</message>')) return prompt;
  if (last?.document !== document || last.branch !== TOP_BRANCH) return undefined;
  const closingAt = document.slice(last).indexOf('</message>');
  return document.at({ start: prompt.start, end: closingAt < 0 ? last.end : last.start + closingAt });
}

/** With no gap between the pieces, and a real line break. In a later literal, the value might not be filled in. */
function isOneLiteral(pieces: PromptPart[]): boolean {
  const spansLines = passagesIn(pieces).some((passage) => /(?<!\\)\n/.test(passage.document.slice(passage)));
  return spansLines && pieces.slice(1).every(({ start }, index) => start === pieces[index]?.end);
}

/** Its sentence, or its line together with the rulers that frame it. */
function statementAround(slot: Slot, least: number, most: number): Located {
  const { document } = slot;
  const line = document.lineAt(slot.start);
  const from = Math.max(line.start, least);
  const start = from + (/^.*[.!?] +/.exec(document.text.slice(from, slot.start))?.[0].length ?? 0);
  const rest = document.text.slice(slot.end, Math.min(line.end, most));
  const end = slot.end + (/^.*?[.!?] +(?=\S)/.exec(rest)?.[0] ?? rest).length;
  const isFramed =
    start === line.start &&
    document.text.endsWith('---\n', start) &&
    document.text.startsWith('\n---\n', end);
  return document.at(isFramed ? { start: start - 4, end: end + 4 } : { start, end });
}
