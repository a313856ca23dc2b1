import { finalCallOf, outputKeyOf, type Activity, type FileRead } from '../../analysis/activity/actions';
import { covers, filesWrittenBy } from '../../analysis/activity/file-reads';
import type { Waste } from '../../analysis/cost/waste';
import { aboutTokens, plural, quote } from '../../wording/quantities';
import { fileNameOf } from '../../basics/file-name';
import { callName, lacksResults } from './evidence';
import type { Rule, RuleContext } from './rule';
import { worthwhile } from './savings';

/** A guess. Below this, a result is a note such as "unchanged since the last read", and no copy. */
const LEAST_COPY_TOKENS = 100;
/** A guess, which keeps a run linear. */
const MOST_COPIES_OF_A_FILE = 16;

export const staleFileCopy: Rule = {
  id: 'stale-file-copy',
  name: 'Clash: stale and fresh copies of a file',
  lacks: lacksResults,
  check(analysis, context) {
    const stale = context.activities.flatMap((activity) => staleCopies(activity, context));
    return worthwhile(analysis, [stale]).map(({ items, tokens, finding }) => {
      const [{ thread, read, fromCall, calls }] = items;
      const others =
        items.length > 1 ? ` In all, ${items.length} stale copies held ${aboutTokens(tokens)}.` : '';
      return {
        ...finding,
        title: `Stale copy of ${quote(fileNameOf(read.path), 40)}${items.length > 1 ? ` and ${items.length - 1} more` : ''}`,
        message:
          `${quote(fileNameOf(read.path))} was read at ${callName(thread, read.action.callIndex)}, changed, and read again at call ${fromCall + 1}. ` +
          `Both copies then stood in the window for ${plural(calls, 'call')}.${others}`,
        remedy:
          'After a change, read only the lines that changed, or clear old tool results so that one version remains.',
        remedyKind: 'compress',
      };
    });
  },
};

function staleCopies(activity: Activity, { pricer, claimed }: RuleContext): (Waste & { read: FileRead })[] {
  const { thread, actions } = activity;
  const copies = new Map<string, FileRead[]>();
  const lastWrites = new Map<string, number>();
  const stale: (Waste & { read: FileRead })[] = [];
  const writes = actions.filter(({ effect }) => effect === 'edit');
  let next = 0;
  for (const fresh of activity.fileReads) {
    const { action } = fresh;
    if (action.result.tokens < LEAST_COPY_TOKENS) continue;
    for (let write = writes[next]; write && write.callIndex < action.callIndex; write = writes[++next])
      for (const path of filesWrittenBy(write)) lastWrites.set(fileNameOf(path), write.callIndex);
    const kept: FileRead[] = [];
    for (const read of copies.get(fresh.path) ?? []) {
      const { result } = read.action;
      if (finalCallOf(result) < action.callIndex || claimed.has(result)) continue;
      if (!supersedes(fresh, read, lastWrites)) kept.push(read);
      else stale.push({ ...pricer.price(thread, result, result.tokens, action.callIndex), read });
    }
    if (kept.push(fresh) > MOST_COPIES_OF_A_FILE) kept.shift();
    copies.set(fresh.path, kept);
  }
  return stale;
}

/** The same lines came back different, or more lines did after a write. */
function supersedes(fresh: FileRead, old: FileRead, lastWrites: Map<string, number>): boolean {
  if (!covers(fresh, old) || outputKeyOf(fresh.action.result) === outputKeyOf(old.action.result))
    return false;
  return (
    fresh.action.request.block.hash === old.action.request.block.hash ||
    (lastWrites.get(fileNameOf(fresh.path)) ?? -1) > old.action.callIndex
  );
}
