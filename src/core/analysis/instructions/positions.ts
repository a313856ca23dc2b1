import { countWhile } from '../../basics/count-while';
import type { PositionSettings } from '../../model/settings';
import { firstCallOf, finalCallOf } from '../activity/actions';
import type { CallFacts, Instruction, Mention, ThreadFacts } from '../facts';
import { offsetIn, slotAtCall } from '../window';
import { holdsAt, isSpoken } from './instruction';

export interface Span {
  startTokens: number;
  endTokens: number;
}

export interface PlacedMention {
  mention: Mention;
  tokenOffset: number;
}

/** An instruction whose every mention lies far from both ends of a long window. */
export interface Burial extends PlacedMention {
  instruction: Instruction;
  tokensFromEnd: number;
}

/** A guess, which keeps a run linear: a window is searched for the first mention, and for so many of the latest. */
const MOST_MENTIONS = 16;
const EMPHASIS = /\b(?:NEVER|ALWAYS|MUST|NOT|DON['’]T|IMPORTANT|CRITICAL)\b/;

/** The part of a window that is far from both ends. Null unless the window is long. */
export function middleOf(inputTokens: number, settings: PositionSettings): Span | null {
  const span = {
    startTokens: settings.farFromStartTokens,
    endTokens: inputTokens - settings.farFromEndTokens,
  };
  return inputTokens > settings.longWindowTokens && span.endTokens > span.startTokens ? span : null;
}

/** The latest mentions up to a call, after the first of all. */
function mentionsUpTo({ mentions }: Instruction, callIndex: number): Mention[] {
  const count = countWhile(mentions, ({ carried }) => firstCallOf(carried) <= callIndex);
  return [
    ...mentions.slice(0, Math.min(1, count)),
    ...mentions.slice(Math.max(1, count - MOST_MENTIONS), count),
  ];
}

/** Where an instruction stands in a call's window, the nearest to the end last. */
export function placesOf(instruction: Instruction, call: CallFacts): PlacedMention[] {
  const places: PlacedMention[] = [];
  for (const mention of mentionsUpTo(instruction, call.index)) {
    const { carried, share } = mention;
    const slot = slotAtCall(carried, call.index);
    if (slot)
      places.push({
        mention,
        tokenOffset: offsetIn(call, slot) + Math.round(carried.tokens * share * call.scale),
      });
  }
  return places.sort((a, b) => a.tokenOffset - b.tokenOffset);
}

/** The first call without any mention of it, for an instruction that the window at `callIndex` lacks. */
export function leftAtCall(instruction: Instruction, callIndex: number): number {
  const slots = mentionsUpTo(instruction, callIndex).flatMap(({ carried }) => carried.slots);
  return slots.reduce(
    (latest, { lastCall }) => (lastCall < callIndex ? Math.max(latest, lastCall + 1) : latest),
    0,
  );
}

/** An instruction file is rules throughout, and all of it lies deep in any long window. So few of them are worth a pin. */
export function isWorthPinning(instruction: Instruction): boolean {
  const { origin, quote, isFirm, breaches, mentions } = instruction;
  if (isSpoken(instruction) || breaches.length > 0 || mentions.some(({ isSaidAgain }) => isSaidAgain))
    return true;
  return origin !== 'skill' && isFirm && EMPHASIS.test(quote);
}

export function burialAt(
  instruction: Instruction,
  call: CallFacts,
  settings: PositionSettings,
): Burial | null {
  const middle = middleOf(call.inputTokens, settings);
  if (!middle || !holdsAt(instruction, call.index)) return null;
  const places = placesOf(instruction, call);
  const [first, last] = [places[0], places.at(-1)];
  if (!first || !last || first.tokenOffset < middle.startTokens || last.tokenOffset > middle.endTokens)
    return null;
  return { instruction, ...last, tokensFromEnd: call.inputTokens - last.tokenOffset };
}

/** The first call of the unbroken run of calls, ending at `callIndex`, in which it has been buried. */
export function sankAtCall(
  instruction: Instruction,
  { calls }: ThreadFacts,
  callIndex: number,
  settings: PositionSettings,
): number {
  let index = callIndex;
  while (index > 0 && burialAt(instruction, calls[index - 1] as CallFacts, settings)) index--;
  return index;
}

/** The last call at which an instruction is buried. */
export function lastBurial(
  instruction: Instruction,
  { calls }: ThreadFacts,
  settings: PositionSettings,
): { burial: Burial; call: CallFacts } | null {
  const last = instruction.mentions.at(-1);
  const lastCall = Math.min(last ? finalCallOf(last.carried) : -1, instruction.endedAtCall - 1);
  for (let index = lastCall; index >= instruction.givenAtCall; index--) {
    const call = calls[index];
    const burial = call && burialAt(instruction, call, settings);
    if (burial) return { burial, call };
  }
  return null;
}

/** Those that matter most come first: the person's rules, the latest first, then the task, then the rules of files. */
export function byWeight(instructions: readonly Instruction[]): Instruction[] {
  const rankOf = (each: Instruction): number => (each.kind === 'task' ? 1 : isSpoken(each) ? 0 : 2);
  return instructions.toSorted((a, b) => rankOf(a) - rankOf(b) || b.givenAtCall - a.givenAtCall);
}
