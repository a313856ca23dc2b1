import type { Analysis, CallFacts, Instruction, ThreadFacts } from '../../analysis/facts';
import { holdsAt, isSpoken } from '../../analysis/instructions/instruction';
import {
  burialAt,
  byWeight,
  isWorthPinning,
  placesOf,
  sankAtCall,
  type Burial,
} from '../../analysis/instructions/positions';
import { runInstructionOf, type RunInstruction } from '../../analysis/instructions/verdicts';
import type { PositionSettings } from '../../model/settings';
import type { CallView, Pin } from '../../views/call';
import type { MapBreach, MapPin } from '../../views/inspector';
import { preview } from '../../wording/quantities';
import { breachView, instructionView } from './instruction-view';

// The few instructions that a picture of the window points at. The Rules tab has all of them.

/** Guesses at what can be taken in at a glance. */
const MOST_PINS = 5;
const MOST_FILE_PINS = 2;
const MOST_BROKEN_RULES = 3;
const MOST_MAP_RULES = 12;
const MOST_MAP_BREACHES = 200;
/** A guess: a rule that moves by less than this share of the window keeps its line. */
const LEAST_MOVE_SHARE = 0.02;

/** The calls that one column of the map stands for. */
export interface Column {
  firstCall: number;
  endCall: number;
  calls: CallFacts[];
  /** The tallest of them. */
  shown: CallFacts;
}

/** The rules that the thread broke up to this call, the latest first, and those that lie in its middle. */
export function instructionsAt(
  analysis: Analysis,
  thread: ThreadFacts,
  facts: CallFacts,
): Pick<CallView, 'pins' | 'brokenRules' | 'brokenRuleCount'> {
  const broken = thread.instructions
    .map((rule) => ({ rule, breaches: breachesUpTo(analysis, rule, thread, facts.index) }))
    .filter(({ breaches }) => breaches.length > 0)
    .sort((a, b) => (b.breaches.at(-1)?.breach.block.id ?? 0) - (a.breaches.at(-1)?.breach.block.id ?? 0));
  const shown = broken.slice(0, MOST_BROKEN_RULES);
  const burials = burialsAt(thread, facts, analysis.settings.position);
  return {
    brokenRuleCount: broken.length,
    brokenRules: shown.map(({ rule, breaches }) => ({
      ...instructionView(analysis, rule, thread, 1),
      breachCount: breaches.length,
      breaches: breaches.slice(-1).map((each) => breachView(analysis, each)),
    })),
    pins: burials.map((burial) => pinOf(analysis, burial, thread, facts)),
  };
}

/** A sub-agent's calls have their own numbers, so its breaches count from the time when the rule was given. */
function breachesUpTo(
  analysis: Analysis,
  rule: Instruction,
  thread: ThreadFacts,
  callIndex: number,
): RunInstruction['breaches'] {
  if (rule.kind === 'task' || rule.givenAtCall > callIndex) return [];
  return runInstructionOf(analysis, rule).breaches.filter(
    ({ breach, rule: held }) =>
      held === rule && (breach.threadIndex !== thread.index || breach.callIndex <= callIndex),
  );
}

function burialsAt(thread: ThreadFacts, facts: CallFacts, settings: PositionSettings): Burial[] {
  const burials: Burial[] = [];
  for (const instruction of byWeight(
    thread.instructions.filter((each) => holdsAt(each, facts.index) && isWorthPinning(each)),
  )) {
    const burial = burialAt(instruction, facts, settings);
    // A task's quote would repeat the rules that the same message gives.
    const isRepeat =
      instruction.kind === 'task' &&
      burials.some(({ mention }) => mention.carried === burial?.mention.carried);
    const isOneTooMany =
      !isSpoken(instruction) &&
      burials.filter((each) => !isSpoken(each.instruction)).length >= MOST_FILE_PINS;
    if (burial && !isRepeat && !isOneTooMany && burials.push(burial) === MOST_PINS) break;
  }
  return burials;
}

function pinOf(analysis: Analysis, burial: Burial, thread: ThreadFacts, facts: CallFacts): Pin {
  const { instruction, mention, tokenOffset, tokensFromEnd } = burial;
  const { id: blockId, source } = mention.carried.block;
  return {
    ...instructionView(analysis, instruction, thread, 1),
    blockId,
    file: source.file,
    line: source.line,
    tokenOffset,
    tokensFromEnd,
    sankAtCall: sankAtCall(instruction, thread, facts.index, analysis.settings.position),
  };
}

/** A line for each run of columns in which a rule lay in the middle. */
export function mapPinsOf(thread: ThreadFacts, columns: Column[], settings: PositionSettings): MapPin[] {
  const [firstCall = 0, endCall = 0] = [columns[0]?.firstCall, columns.at(-1)?.endCall];
  const rules = thread.instructions.filter(
    (rule) =>
      rule.kind === 'rule' &&
      rule.givenAtCall < endCall &&
      rule.endedAtCall > firstCall &&
      isWorthPinning(rule),
  );
  const brokenFirst = byWeight(rules).sort(
    (a, b) => Math.sign(b.breaches.length) - Math.sign(a.breaches.length),
  );
  return brokenFirst.slice(0, MOST_MAP_RULES).flatMap((rule) => linesOf(rule, columns, settings));
}

function linesOf(rule: Instruction, columns: Column[], settings: PositionSettings): MapPin[] {
  const lines: MapPin[] = [];
  for (const { firstCall, endCall, shown } of columns) {
    const tokenOffset = burialAt(rule, shown, settings)?.tokenOffset;
    if (tokenOffset === undefined) continue;
    const last = lines.at(-1);
    const hasStayed = last && Math.abs(last.tokenOffset - tokenOffset) < shown.inputTokens * LEAST_MOVE_SHARE;
    if (hasStayed && last.endCall === firstCall) last.endCall = endCall;
    else lines.push({ firstCall, endCall, tokenOffset, quote: preview(rule.quote) });
  }
  return lines;
}

/** Each stands where its rule stood, or at the window's end where the rule had left. */
export function mapBreachesOf(
  { instructions, calls }: ThreadFacts,
  firstCall: number,
  endCall: number,
): MapBreach[] {
  const all = instructions.flatMap((rule) =>
    rule.breaches
      .filter(({ callIndex }) => firstCall <= callIndex && callIndex < endCall)
      .map((breach) => ({ rule, breach })),
  );
  return all.slice(-MOST_MAP_BREACHES).map(({ rule, breach: { callIndex, action } }) => {
    const call = calls[callIndex] as CallFacts;
    const tokenOffset = placesOf(rule, call).at(-1)?.tokenOffset ?? call.inputTokens;
    return { call: callIndex, tokenOffset, quote: preview(rule.quote), action: preview(action) };
  });
}
