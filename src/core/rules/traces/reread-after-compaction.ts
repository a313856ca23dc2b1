import type { Activity } from '../../analysis/activity/actions';
import { CALLS_AFTER_COMPACTION, readsAfterCompaction } from '../../analysis/activity/file-reads';
import type { Waste } from '../../analysis/cost/waste';
import { aboutTokens, plural } from '../../wording/quantities';
import { fileNameOf } from '../../basics/file-name';
import { callName, lacksResults, someOf } from './evidence';
import type { Rule, RuleContext } from './rule';
import { worthwhile } from './savings';

/** A guess: one file is what any next step needs. */
const LEAST_FILES = 2;

type Reread = Waste & { path: string; compactedAt: number };

export const rereadAfterCompaction: Rule = {
  id: 'reread-after-compaction',
  name: 'Files read again after a compaction',
  lacks: lacksResults,
  check(analysis, context) {
    const rereads = context.activities.flatMap((activity) => rereadsOf(activity, context));
    if (new Set(rereads.map(({ path }) => path)).size < LEAST_FILES) return [];
    return worthwhile(analysis, [rereads]).map(({ items, tokens, finding }) => {
      const paths = [...new Set(items.map(({ path }) => path))];
      const compactions = new Set(items.map(({ thread, compactedAt }) => callName(thread, compactedAt)));
      return {
        ...finding,
        title: `${plural(paths.length, 'file')} read again after compaction`,
        message:
          `Within ${CALLS_AFTER_COMPACTION} calls of the compaction before ${someOf([...compactions])}, the agent read ${someOf(paths.map(fileNameOf))} ` +
          `again: ${aboutTokens(tokens)} of files that the compaction had dropped.`,
        remedy:
          'Compact between tasks, or tell the summary to keep what matters in these files. The saving holds only if that makes the reads needless.',
        remedyKind: 'write',
      };
    });
  },
};

function rereadsOf(activity: Activity, { pricer, claimed }: RuleContext): Reread[] {
  return readsAfterCompaction(activity)
    .filter(({ action }) => !claimed.has(action.result))
    .map(({ action, path, compactedAt }) => ({
      ...pricer.price(activity.thread, action.result),
      path,
      compactedAt,
    }));
}
