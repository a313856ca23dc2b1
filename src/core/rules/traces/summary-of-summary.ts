import { followsCompaction } from '../../analysis/instructions/compaction-loss';
import type { Carried, ThreadFacts } from '../../analysis/facts';
import { aboutTokens } from '../../wording/quantities';
import { callName, pointAt } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** A guess: no study says how many summaries of summaries are too many. */
const WARNING_GENERATION = 3;

const isSummary = ({ block }: Carried): boolean => block.layer === 'summary';

export const summaryOfSummary: Rule = {
  id: 'summary-of-summary',
  name: 'A summary of a summary',
  check: ({ threads }) => threads.flatMap(checkThread),
};

function checkThread(thread: ThreadFacts): RuleFinding[] {
  let generation = 0;
  let deepest: { generation: number; summary: Carried; callIndex: number } | undefined;
  for (const call of thread.calls) {
    const summary = (call.index === 0 || followsCompaction(call)) && call.entered.find(isSummary);
    if (!summary) continue;
    generation = call.left.some(isSummary) ? generation + 1 : 1;
    if (generation >= (deepest?.generation ?? 2)) deepest = { generation, summary, callIndex: call.index };
  }
  if (!deepest) return [];
  return [
    {
      severity: deepest.generation >= WARNING_GENERATION ? 'warning' : 'info',
      title: `The early history was summarised ${deepest.generation} times over`,
      message:
        `The summary at ${callName(thread, deepest.callIndex)} (${aboutTokens(deepest.summary.tokens)}) was made from a window that held an earlier summary. ` +
        `The start of the run has now been summarised ${deepest.generation} times.`,
      remedy:
        'Keep decisions and constraints in a file that is read again after each compaction, or start a new session from it.',
      remedyKind: 'write',
      ...pointAt(thread, [deepest.summary], deepest.callIndex),
    },
  ];
}
