import { finalCallOf, type Activity, type FileRead } from '../../analysis/activity/actions';
import { followsCompaction } from '../../analysis/instructions/compaction-loss';
import { overlaps } from '../../analysis/activity/file-reads';
import type { Waste } from '../../analysis/cost/waste';
import { aboutTokens, plural } from '../../wording/quantities';
import { fileNameOf } from '../../basics/file-name';
import { callName, lacksResults, someOf } from './evidence';
import type { Rule, RuleContext } from './rule';
import { worthwhile } from './savings';

const CALLS_AFTER = 15;
const LEAST_FILES = 2;
const MOST_READS_OF_A_FILE = 16;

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
          `Within ${CALLS_AFTER} calls of the compaction before ${someOf([...compactions])}, the agent read ${someOf(paths.map(fileNameOf))} ` +
          `again: ${aboutTokens(tokens)} of files that the compaction had dropped.`,
        remedy:
          'Compact between tasks, or tell the summary to keep what matters in these files. The saving holds only if that makes the reads needless.',
        remedyKind: 'write',
      };
    });
  },
};

function rereadsOf(activity: Activity, { pricer, claimed }: RuleContext): Reread[] {
  const { thread } = activity;
  const compactions = thread.calls.filter(followsCompaction).map(({ index }) => index);
  if (compactions.length === 0) return [];
  const earlier = new Map<string, FileRead[]>();
  const rereads: Reread[] = [];
  let passed = 0;
  for (const read of activity.fileReads) {
    const { action } = read;
    while ((compactions[passed] ?? Infinity) < action.callIndex) passed++;
    const compactedAt = compactions[passed - 1] ?? -Infinity;
    const reads = earlier.get(read.path) ?? [];
    const isDropped = (old: FileRead): boolean =>
      finalCallOf(old.action.result) === compactedAt - 1 && overlaps(old, read);
    if (action.callIndex - compactedAt <= CALLS_AFTER && reads.some(isDropped) && !claimed.has(action.result))
      rereads.push({ ...pricer.price(thread, action.result), path: read.path, compactedAt });
    if (reads.push(read) > MOST_READS_OF_A_FILE) reads.shift();
    earlier.set(read.path, reads);
  }
  return rereads;
}
