import { hasFailed, outputKeyOf, type Action, type Activity } from '../../analysis/activity/actions';
import { compactionLossAt } from '../../analysis/instructions/compaction-loss';
import { attemptOf } from '../../analysis/instructions/failures';
import { quote } from '../../wording/quantities';
import { callName, lacksReadableSummary, latestCompactions, pointAt } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** A guess at how many of the latest a reader acts on. The tab In and out lists all. */
const MOST_FINDINGS = 2;

export const droppedFailure: Rule = {
  id: 'dropped-failure',
  name: 'A failure that a compaction dropped',
  lacks: lacksReadableSummary,
  check: (_, { activities }) => activities.flatMap(checkThread).slice(-MOST_FINDINGS),
};

function checkThread({ thread, actions }: Activity): RuleFinding[] {
  const compactions = latestCompactions(thread);
  const failed = compactions.length > 0 ? actions.filter(hasFailed) : [];
  return compactions.flatMap((after) => {
    const loss = compactionLossAt(thread, after, actions);
    if (!loss?.isSummaryReadable) return [];
    const laterFailures = failed.filter(({ callIndex }) => callIndex > after.index);
    return loss.failures().flatMap(({ kind, last, error, isMentioned }): RuleFinding[] => {
      const again = laterFailures.find((action) => isSameFailure(action, last));
      // An approach that nobody tried again was no loss.
      if (isMentioned || (kind === 'failedApproach' && !again)) return [];
      const label = last.request.block.label;
      return [
        {
          severity: again ? 'warning' : 'info',
          title: `Lost in compaction: ${kind === 'openError' ? 'the open error of' : 'the failed try of'} ${quote(label, 40)}`,
          message:
            `${quote(label)} ${last.outcome === 'refused' ? 'was refused' : 'failed'} at ${callName(thread, last.callIndex)}${error && ` with ${quote(error, 100)}`}, and the summary before call ${after.index + 1} does not name it.` +
            (again ? ` It failed in the same way at call ${again.callIndex + 1}.` : ''),
          remedy:
            'Tell the summary to keep open errors and what has been tried, or keep them in a notes file.',
          remedyKind: 'write',
          ...pointAt(thread, [last.result, ...loss.summaries], after.index),
        },
      ];
    });
  });
}

function isSameFailure(action: Action, earlier: Action): boolean {
  return (
    outputKeyOf(action.result) === outputKeyOf(earlier.result) && attemptOf(action) === attemptOf(earlier)
  );
}
