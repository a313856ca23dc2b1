import type { Instruction, ThreadFacts } from '../../analysis/facts';
import { compactionLossAt, type CompactionLoss } from '../../analysis/instructions/compaction-loss';
import { restatementOf } from '../../analysis/instructions/instruction';
import { quote } from '../../wording/quantities';
import { callName, lacksReadableSummary, latestCompactions, pointAt } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** A guess at how many of the latest a reader acts on. The tab In and out lists all. */
const MOST_FINDINGS = 3;

export const droppedConstraint: Rule = {
  id: 'dropped-constraint',
  name: 'A constraint that a compaction dropped',
  lacks: lacksReadableSummary,
  check: ({ threads }) => threads.flatMap(checkThread).slice(-MOST_FINDINGS),
};

function checkThread(thread: ThreadFacts): RuleFinding[] {
  return latestCompactions(thread).flatMap((call) => {
    const loss = compactionLossAt(thread, call, []);
    if (!loss?.isSummaryReadable) return [];
    const lost = loss
      .rules()
      .filter(({ isMentioned }) => !isMentioned)
      .slice(-MOST_FINDINGS);
    return lost.flatMap(({ instruction }) => describe(thread, loss, instruction));
  });
}

function describe(
  thread: ThreadFacts,
  { after, summaries }: CompactionLoss,
  instruction: Instruction,
): RuleFinding[] {
  const given = instruction.mentions[0]?.carried;
  if (!given) return [];
  const canBeTold = thread.thread.parentId === null;
  return [
    {
      severity: 'warning',
      title: `Lost in compaction: ${quote(instruction.quote, 60)}`,
      message: `${quote(instruction.quote, 160)} left the window in the compaction before ${callName(thread, after.index)}, and the summary does not repeat it.`,
      remedy: canBeTold
        ? 'If it still holds, say it again, and put it in an instruction file, which is loaded again after each compaction.'
        : "Put it in the sub-agent's definition, which a compaction keeps, or give the sub-agent a smaller job.",
      remedyKind: 'write',
      adjustment: canBeTold ? { restate: true } : undefined,
      ...pointAt(thread, [given, ...summaries], after.index),
      restatement: canBeTold ? restatementOf(instruction) : undefined,
    },
  ];
}
