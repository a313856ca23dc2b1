import { firstCallOf } from '../../analysis/activity/actions';
import type { Analysis, Instruction, ThreadFacts } from '../../analysis/facts';
import { restatementOf } from '../../analysis/instructions/instruction';
import {
  outcomeOf,
  runInstructionOf,
  whereaboutsAt,
  type RunInstruction,
} from '../../analysis/instructions/verdicts';
import type { BreachView, InstructionView } from '../../views/instructions';

export function instructionView(
  analysis: Analysis,
  instruction: Instruction,
  thread: ThreadFacts,
  mostBreaches: number,
): InstructionView {
  const { kind, origin, quote, heading, mentions, givenAtCall, endedAtCall, isLifted } = instruction;
  const { verdict, breaches } = runInstructionOf(analysis, instruction);
  const block = mentions[0]?.carried.block;
  const { file, line } = block?.source ?? { file: analysis.trace.file, line: 1 };
  return {
    kind,
    quote,
    file,
    line,
    verdict,
    origin,
    heading,
    blockId: block?.id ?? null,
    sourceName: origin === 'file' || origin === 'skill' ? (block?.label.trim() ?? '') : '',
    givenAt: { thread: thread.index, call: givenAtCall },
    ended: endedAtCall === Infinity ? null : { atCall: endedAtCall, isLifted },
    breachCount: breaches.length,
    breaches: breaches.slice(-mostBreaches).map((each) => breachView(analysis, each)),
    saidAgainAtCalls: mentions
      .filter(({ isSaidAgain }) => isSaidAgain)
      .map(({ carried }) => firstCallOf(carried)),
    restatement: thread.thread.parentId === null ? restatementOf(instruction) : null,
  };
}

export function breachView(analysis: Analysis, found: RunInstruction['breaches'][number]): BreachView {
  const { block, action, threadIndex, callIndex } = found.breach;
  const at = { thread: threadIndex, call: callIndex };
  return {
    at,
    callId: analysis.threads[threadIndex]?.calls[callIndex]?.call.id ?? '',
    file: block.source.file,
    line: block.source.line,
    blockId: block.id,
    action,
    outcome: outcomeOf(analysis, block),
    whereabouts: whereaboutsAt(found),
  };
}
