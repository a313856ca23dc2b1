import type { Instruction } from '../facts';

/** It was said in a message, and not loaded from a file, a skill or a system prompt. */
export function isSpoken({ origin }: Instruction): boolean {
  return origin === 'message' || origin === 'brief' || origin === 'tracked';
}

export function holdsAt({ givenAtCall, endedAtCall }: Instruction, callIndex: number): boolean {
  return givenAtCall <= callIndex && callIndex < endedAtCall;
}

/** The whole rule, ready to paste. Its heading may be what limits it, so that goes with it. */
export function restatementOf({ kind, quote, heading }: Instruction): string {
  if (kind === 'task') return `Reminder of the task: ${quote}`;
  return `Reminder, this still holds${heading && ` (${heading})`}: ${quote}`;
}
