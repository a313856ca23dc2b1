import { hasFailed, type Action, type Activity } from '../../analysis/activity/actions';
import { followsCompaction } from '../../analysis/instructions/compaction-loss';
import { formatShare, quote } from '../../wording/quantities';
import { callName, lacksResults, pointAt } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** Guesses, all four: enough errors, and enough other calls to compare with, that chance is an unlikely reason. */
const CALLS_AFTER = 10;
const LEAST_ERRORS = 3;
const LEAST_OTHER_ACTIONS = 10;
const LEAST_RATE_RATIO = 3;

export const errorsAfterCompaction: Rule = {
  id: 'errors-after-compaction',
  name: 'Errors cluster after a compaction',
  lacks: lacksResults,
  check: (_, { activities }) => activities.flatMap(checkThread),
};

function checkThread({ thread, actions }: Activity): RuleFinding[] {
  let compactedAt = -Infinity;
  const lastCompactions = thread.calls.map(
    (call) => (compactedAt = followsCompaction(call) ? call.index : compactedAt),
  );
  // A result enters one call after the call that asked for it.
  const compactionOf = ({ callIndex }: Action): number => lastCompactions[callIndex - 1] ?? -Infinity;
  const isSoonAfter = (action: Action): boolean => action.callIndex - compactionOf(action) <= CALLS_AFTER;
  const after = actions.filter(isSoonAfter);
  const [first, ...more] = after.filter(hasFailed);
  const errors = more.length + 1;
  const otherActions = actions.length - after.length;
  if (!first || errors < LEAST_ERRORS || otherActions < LEAST_OTHER_ACTIONS) return [];
  const otherErrors = actions.filter(hasFailed).length - errors;
  if (errors / after.length < (LEAST_RATE_RATIO * otherErrors) / otherActions) return [];
  return [
    {
      severity: 'warning',
      title: `${errors} errors soon after compaction`,
      message:
        `${errors} of ${after.length} tool calls failed within ${CALLS_AFTER} calls of a compaction (${formatShare(errors / after.length)}), against ` +
        `${otherErrors} of ${otherActions} elsewhere (${formatShare(otherErrors / otherActions)}). The first is ${quote(first.request.block.label)}, at ${callName(thread, first.callIndex)}.`,
      remedy:
        'See under Changes what the compaction dropped. Tell the summary to keep paths, commands and what has failed, or keep them in a notes file.',
      remedyKind: 'write',
      ...pointAt(thread, [first.result, ...more.map(({ result }) => result)]),
    },
  ];
}
