import { preview } from '../../model/display';
import { SOURCE_FILE } from '../../model/prompt-files';
import type { Located } from '../../prompts/document';
import { passagesIn, TOP_BRANCH, type Piece, type Prompt, type Slot } from '../../prompts/pieces';
import {
  changingSlots,
  leastCachedTokens,
  PACE_WORDS,
  tokensAfter,
  tokensBefore,
} from '../../prompts/prefix';
import type { Sizer } from '../../prompts/sizer';
import { about, appendAt, removalOf, type Draft, type DraftFix, type PromptRule } from './rule';

/** Less than this after a value is its own label, or a closing line. */
const LEAST_STABLE_TOKENS = 100;
/** Only the first few can be the one that ends the prefix. */
const MOST_SLOTS = 20;

export const volatilePrefix: PromptRule = {
  id: 'volatile-prefix',
  name: 'A changing value ends the cached prefix',
  check: (input) =>
    input.allPrompts.flatMap((prompt) => {
      const slots = changingSlots(prompt).filter(({ holds }) => holds !== 'unordered');
      // Once one value changes with every request, nothing after it can lose more.
      const lastAt = slots.findIndex(({ pace }) => pace === 'request');
      const candidates = slots.slice(0, lastAt < 0 ? MOST_SLOTS : lastAt + 1).slice(-MOST_SLOTS);
      const drafts = candidates.flatMap((slot) => judge(prompt, slot, input.sizerFor(prompt)) ?? []);
      return drafts.find(({ severity }) => severity === 'warning') ?? drafts[0] ?? [];
    }),
};

function judge(prompt: Prompt, slot: Slot, sizer: Sizer): Draft | undefined {
  const tokens = tokensAfter(prompt, slot, sizer);
  const leastTokens = leastCachedTokens(sizer.model);
  const isStamp = slot.holds === 'clock' || slot.holds === 'id';
  // A conversation follows a system prompt, and may make it long enough to be cached.
  const leadsConversation = isStamp && slot.role === 'system' && slot.pace === 'request';
  const isCacheable = tokens + tokensBefore(prompt, slot, sizer) >= leastTokens;
  const losesText =
    (isCacheable || leadsConversation) &&
    tokens >= (isStamp && slot.pace === 'request' ? LEAST_STABLE_TOKENS : leastTokens);
  if (!losesText && !leadsConversation) return undefined;
  const value = preview(slot.document.slice(slot), 48);
  const changes = `${value} ${slot.isProven ? 'changes' : 'looks like a value that changes'} ${PACE_WORDS[slot.pace]}`;
  const floor = prompt.pieces.some(({ branch }) => branch !== TOP_BRANCH) ? 'at least' : 'the';
  const lost = losesText ? `${floor} ${about(tokens)} of stable text after it` : 'the conversation after it';
  const isFrequent = slot.pace === 'request';
  return {
    at: slot,
    severity: losesText && isFrequent && isCacheable ? 'warning' : 'info',
    title: `${value} ends the cached prefix`,
    message: `${changes}, so ${lost} ${isFrequent ? 'can never be read from cache' : 'are then paid for in full again'}.`,
    remedy: losesText
      ? 'Move it below the stable text, or best, send it in the newest user message.'
      : 'Send it in the newest user message instead.',
    tokens: losesText ? tokens : undefined,
    fixes: losesText && isStamp ? moveDown(prompt, slot) : [],
  };
}

function moveDown(prompt: Prompt, slot: Slot): DraftFix[] {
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
  if (slot.branch !== TOP_BRANCH || document !== prompt.document || /\.jsonc?$/i.test(document.file))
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
function isOneLiteral(pieces: Piece[]): boolean {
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
