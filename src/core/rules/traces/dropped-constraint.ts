import type { Activity } from '../../analysis/activity/actions';
import {
  compactionLossAt,
  followsCompaction,
  hasReadableSummary,
  type CompactionLoss,
} from '../../analysis/instructions/compaction-loss';
import type { Instruction, ThreadFacts } from '../../analysis/facts';
import { restatementOf } from '../../analysis/instructions/positions';
import { quote } from '../../wording/quantities';
import { callName, pointAt } from './evidence';
import type { Rule, RuleFinding } from './rule';

const MOST_FINDINGS = 3;
/** The latest ones: what an early compaction dropped is long past mending. */
const MOST_COMPACTIONS = 5;

export const droppedConstraint: Rule = {
  id: 'dropped-constraint',
  name: 'A constraint that a compaction dropped',
  lacks({ threads }) {
    const compacted = threads.flatMap(({ calls }) => calls.filter(followsCompaction));
    return compacted.length === 0 || compacted.some(hasReadableSummary)
      ? undefined
      : 'The trace does not hold the text of its summaries.';
  },
  check: (_, { activities }) => activities.flatMap(checkThread).slice(-MOST_FINDINGS),
};

function checkThread({ thread }: Activity): RuleFinding[] {
  return thread.calls
    .filter(followsCompaction)
    .slice(-MOST_COMPACTIONS)
    .flatMap((call) => {
      const loss = compactionLossAt(thread, call, []);
      if (!loss?.isSummaryReadable) return [];
      return loss.constraints.flatMap(({ instruction, isMentioned }) =>
        isMentioned ? [] : describe(thread, loss, instruction),
      );
    });
}

function describe(
  thread: ThreadFacts,
  { after, summaries }: CompactionLoss,
  instruction: Instruction,
): RuleFinding[] {
  const given = instruction.mentions[0]?.carried;
  if (!given) return [];
  return [
    {
      severity: 'warning',
      title: `Lost in compaction: ${quote(instruction.quote, 60)}`,
      message: `${quote(instruction.quote, 160)} left the window in the compaction before ${callName(thread, after.index)}, and the summary does not repeat its words.`,
      remedy:
        'If it still holds, say it again, and put it in an instruction file, which is loaded again after each compaction.',
      remedyKind: 'write',
      ...pointAt(thread, [given, ...summaries], after.index),
      restatement: restatementOf(instruction),
    },
  ];
}
