import { firstCallOf } from '../../analysis/activity/actions';
import type { Analysis, CallFacts, Instruction, ThreadFacts } from '../../analysis/facts';
import { hasReadableSummary } from '../../analysis/instructions/compaction-loss';
import { holdsAt } from '../../analysis/instructions/instruction';
import { isPartialWindow } from '../summary';
import { burialAt, byWeight, leftAtCall, middleOf, placesOf } from '../../analysis/instructions/positions';
import { runInstructionOf, runInstructionsOf } from '../../analysis/instructions/verdicts';
import type { CallRef } from '../../model/finding';
import type { PositionSettings } from '../../model/settings';
import type { Page } from '../../views/inspector';
import type { InstructionStanding, StandingInstruction } from '../../views/instructions';
import { factsAt } from './call-view';
import { instructionView } from './instruction-view';

/** A view lists the latest few, and gives the count of all. */
const MOST_BREACHES_SHOWN = 5;

/** What was broken comes first, then what holds at the call, then what has ended. Each says where it stands then. */
export function buildInstructions(analysis: Analysis, at: CallRef, count: number): Page<StandingInstruction> {
  const { thread, facts } = factsAt(analysis, at);
  const isBroken = (rule: Instruction): boolean => runInstructionOf(analysis, rule).verdict === 'broken';
  const rankOf = (rule: Instruction): number => (isBroken(rule) ? 0 : holdsAt(rule, at.call) ? 1 : 2);
  const given = thread.instructions.filter(
    (each) => each.givenAtCall <= at.call && (each.kind === 'rule' || holdsAt(each, at.call)),
  );
  const items = byWeight(given)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, count)
    .map((instruction) => standingView(analysis, instruction, thread, facts, MOST_BREACHES_SHOWN));
  return { items, itemCount: given.length };
}

/** Every task and rule of the run, with all its breaches, as it stands at its thread's last call. */
export function listInstructions(analysis: Analysis): StandingInstruction[] {
  return runInstructionsOf(analysis).map(({ instruction, thread }) =>
    standingView(analysis, instruction, thread, thread.calls.at(-1) as CallFacts, Infinity),
  );
}

function standingView(
  analysis: Analysis,
  instruction: Instruction,
  thread: ThreadFacts,
  facts: CallFacts,
  mostBreaches: number,
): StandingInstruction {
  return {
    ...instructionView(analysis, instruction, thread, mostBreaches),
    summarisedAtCall: summarisedAtCall(instruction, facts),
    standing: standingOf(instruction, thread, facts, analysis.settings.position),
  };
}

function summarisedAtCall(instruction: Instruction, facts: CallFacts): number | null {
  const summary = placesOf(instruction, facts).findLast(
    ({ mention }) => mention.carried.block.layer === 'summary',
  );
  return summary ? firstCallOf(summary.mention.carried) : null;
}

function standingOf(
  instruction: Instruction,
  thread: ThreadFacts,
  facts: CallFacts,
  settings: PositionSettings,
): InstructionStanding {
  if (instruction.mentions.length === 0) return { place: 'unrecorded' };
  const nearest = placesOf(instruction, facts).at(-1);
  if (!nearest) return departureOf(instruction, thread, facts.index);
  const tokensFromEnd = facts.inputTokens - nearest.tokenOffset;
  const middle = middleOf(facts.inputTokens, settings);
  if (!middle || !holdsAt(instruction, facts.index)) return { place: 'window', tokensFromEnd };
  if (burialAt(instruction, facts, settings)) return { place: 'middle', tokensFromEnd };
  return { place: nearest.tokenOffset > middle.endTokens ? 'end' : 'start', tokensFromEnd };
}

function departureOf(instruction: Instruction, thread: ThreadFacts, callIndex: number): InstructionStanding {
  const index = leftAtCall(instruction, callIndex);
  const after = thread.calls[index];
  const isByCompaction = after?.isAfterCompaction === true;
  const isUnknown = isByCompaction ? !hasReadableSummary(after) : after && isPartialWindow(after);
  return { place: isUnknown ? 'unknown' : 'gone', leftAtCall: index, isByCompaction };
}
