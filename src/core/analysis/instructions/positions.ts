import type { PositionSettings } from '../../model/settings';
import type { CallFacts, Instruction, Mention, ThreadFacts } from '../facts';
import { lastCallOf } from './find';
import { offsetIn, slotAtCall } from '../window';

export interface Span {
  startTokens: number;
  endTokens: number;
}

/** An instruction whose every mention lies far from both ends of a long window. */
export interface Burial {
  instruction: Instruction;
  /** The mention that is nearest to the end. */
  mention: Mention;
  tokenOffset: number;
  tokensFromEnd: number;
}

/** The part of a window that is far from both ends. Null unless the window is long. */
export function middleOf(inputTokens: number, settings: PositionSettings): Span | null {
  const span = {
    startTokens: settings.farFromStartTokens,
    endTokens: inputTokens - settings.farFromEndTokens,
  };
  return inputTokens > settings.longWindowTokens && span.endTokens > span.startTokens ? span : null;
}

/** Undefined where the call's window does not hold it. */
export function offsetOfMention({ carried, share }: Mention, call: CallFacts): number | undefined {
  const slot = slotAtCall(carried, call.index);
  return slot && offsetIn(call, slot) + Math.round(carried.tokens * share * call.scale);
}

export function burialAt(
  instruction: Instruction,
  call: CallFacts,
  settings: PositionSettings,
): Burial | null {
  const middle = middleOf(call.inputTokens, settings);
  if (!middle || call.index >= instruction.supersededAtCall) return null;
  let burial: Burial | null = null;
  for (const mention of instruction.mentions.toReversed()) {
    const tokenOffset = offsetOfMention(mention, call);
    if (tokenOffset === undefined) continue;
    if (tokenOffset < middle.startTokens || tokenOffset > middle.endTokens) return null;
    burial ??= { instruction, mention, tokenOffset, tokensFromEnd: call.inputTokens - tokenOffset };
  }
  return burial;
}

/** The first call of the unbroken run of calls, ending at `callIndex`, in which it has been buried. */
export function sankAtCall(
  instruction: Instruction,
  thread: ThreadFacts,
  callIndex: number,
  settings: PositionSettings,
): number {
  let index = callIndex;
  for (
    let call = thread.calls[index - 1];
    call && burialAt(instruction, call, settings);
    call = thread.calls[index - 1]
  )
    index--;
  return index;
}

export function burialsAt(thread: ThreadFacts, call: CallFacts, settings: PositionSettings): Burial[] {
  return thread.instructions.flatMap((instruction) => burialAt(instruction, call, settings) ?? []);
}

/** The last call at which an instruction is buried. */
export function lastBurial(
  instruction: Instruction,
  thread: ThreadFacts,
  settings: PositionSettings,
): { burial: Burial; call: CallFacts } | null {
  const firstCall = instruction.mentions[0]?.carried.slots[0]?.firstCall ?? 0;
  for (
    let index = Math.min(lastCallOf(instruction), instruction.supersededAtCall - 1);
    index >= firstCall;
    index--
  ) {
    const call = thread.calls[index];
    const burial = call && burialAt(instruction, call, settings);
    if (burial) return { burial, call };
  }
  return null;
}

export function restatementOf({ kind, quote }: Instruction): string {
  return kind === 'task' ? `Reminder of the task: ${quote}` : `Reminder, this still holds: ${quote}`;
}
