import { firstCallOf } from '../../analysis/activity/actions';
import {
  followsCompaction,
  hasReadableSummary,
  isGivenByPerson,
} from '../../analysis/instructions/compaction-loss';
import type { Analysis, CallFacts, Instruction, Mention, ThreadFacts } from '../../analysis/facts';
import {
  burialAt,
  middleOf,
  offsetOfMention,
  restatementOf,
  sankAtCall,
} from '../../analysis/instructions/positions';
import type { CallRef } from '../../model/finding';
import type { InstructionView, Page } from '../../views/inspector';
import type { PositionSettings } from '../../model/settings';
import { largestOf } from '../../basics/sums';
import { factsAt } from './call-view';

/** The task in hand and every rule given so far, each with where it stands in one call's window. */
export function buildInstructions(analysis: Analysis, at: CallRef, count: number): Page<InstructionView> {
  const { thread, facts } = factsAt(analysis, at);
  const inForce = thread.instructions
    .filter((given) => firstCallOf(originOf(given).carried) <= at.call && at.call < given.supersededAtCall)
    .reverse()
    .sort((a, b) => Number(isGivenByPerson(b)) - Number(isGivenByPerson(a)));
  const items = inForce.slice(0, count).map((instruction): InstructionView => {
    const { carried } = originOf(instruction);
    return {
      kind: instruction.kind,
      quote: instruction.quote,
      blockId: carried.block.id,
      file: carried.block.source.file,
      line: carried.block.source.line,
      isFromFile: !isGivenByPerson(instruction),
      givenAtCall: firstCallOf(carried),
      repeatCount: instruction.mentions.filter((later) => firstCallOf(later.carried) <= at.call).length - 1,
      summarisedAtCall: summarisedAtCall(instruction, facts),
      restatement: restatementOf(instruction),
      standing: standingOf(instruction, thread, facts, analysis.settings.position),
    };
  });
  return { items, itemCount: inForce.length };
}

function originOf({ mentions }: Instruction): Mention {
  return mentions[0] as Mention;
}

function summarisedAtCall({ mentions }: Instruction, facts: CallFacts): number | null {
  const summary = mentions.findLast(
    (mention) =>
      mention.carried.block.layer === 'summary' && typeof offsetOfMention(mention, facts) === 'number',
  );
  return summary ? firstCallOf(summary.carried) : null;
}

function standingOf(
  instruction: Instruction,
  thread: ThreadFacts,
  facts: CallFacts,
  settings: PositionSettings,
): InstructionView['standing'] {
  const offsets = instruction.mentions.flatMap((mention) => offsetOfMention(mention, facts) ?? []);
  if (offsets.length === 0) return departureOf(instruction, thread, facts.index);
  const tokenOffset = largestOf(offsets);
  const tokensFromEnd = facts.inputTokens - tokenOffset;
  const middle = middleOf(facts.inputTokens, settings);
  if (!middle) return { place: 'short', tokensFromEnd };
  if (burialAt(instruction, facts, settings))
    return {
      place: 'middle',
      tokensFromEnd,
      sankAtCall: sankAtCall(instruction, thread, facts.index, settings),
    };
  return { place: tokenOffset > middle.endTokens ? 'end' : 'start', tokensFromEnd };
}

function departureOf(
  { mentions }: Instruction,
  thread: ThreadFacts,
  callIndex: number,
): InstructionView['standing'] {
  const slots = mentions
    .flatMap(({ carried }) => carried.slots)
    .filter(({ lastCall }) => lastCall < callIndex);
  const leftAtCall = slots.reduce((latest, { lastCall }) => Math.max(latest, lastCall + 1), 0);
  const after = thread.calls[leftAtCall];
  const isByCompaction = after !== undefined && followsCompaction(after);
  const place = isByCompaction && !hasReadableSummary(after) ? 'unknown' : 'gone';
  return { place, leftAtCall, isByCompaction };
}
