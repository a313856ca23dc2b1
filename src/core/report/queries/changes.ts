import { activitiesOf } from '../../analysis/activity/actions';
import { compactionLossAt, followsCompaction } from '../../analysis/instructions/compaction-loss';
import type { Analysis, CallFacts, ThreadFacts } from '../../analysis/facts';
import type { CallRef } from '../../model/finding';
import type { ChangedBlocks, ChangesView, CompactionView, WindowSize } from '../../views/inspector';
import { tokensIn } from '../../basics/sums';
import type { BlockView } from '../../views/call';
import { blockViewsOf } from './block-view';
import { factsAt } from './call-view';

const MOST_LISTED = 100;

/** What entered and left between two calls of a thread, the earlier to the later. */
export function buildChanges(analysis: Analysis, at: CallRef, sinceCall: number): ChangesView {
  const { thread, facts } = factsAt(analysis, at);
  const other = thread.calls[sinceCall];
  const [before, after] = other && other.index > facts.index ? [facts, other] : [other, facts];
  const blocksBefore = before ? blockViewsOf(before) : [];
  const blocksAfter = blockViewsOf(after);
  const compacted =
    before && thread.calls.slice(before.index + 1, after.index + 1).findLast(followsCompaction);
  return {
    before: before ? sizeOf(before) : null,
    after: sizeOf(after),
    entered: missingFrom(blocksBefore, blocksAfter),
    left: missingFrom(blocksAfter, blocksBefore),
    compaction: compacted ? describeCompaction(analysis, thread, compacted) : null,
  };
}

function sizeOf({ index, inputTokens, basis, layers }: CallFacts): WindowSize {
  return { call: index, inputTokens, basis, layers };
}

function missingFrom(window: BlockView[], candidates: BlockView[]): ChangedBlocks {
  const ids = new Set(window.map(({ id }) => id));
  const blocks = candidates.filter(({ id }) => id !== null && !ids.has(id));
  return {
    blockCount: blocks.length,
    tokens: tokensIn(blocks),
    largest: blocks.sort((a, b) => b.tokens - a.tokens).slice(0, MOST_LISTED),
  };
}

function describeCompaction(
  analysis: Analysis,
  thread: ThreadFacts,
  after: CallFacts,
): CompactionView | null {
  const [activity] = activitiesOf({ ...analysis, threads: [thread] });
  const loss = compactionLossAt(thread, after, activity?.actions ?? []);
  if (!loss) return null;
  const summaryIds = new Set<number | null>(loss.summaries.map(({ block }) => block.id));
  const lostFirst = <Item extends { isMentioned: boolean }>(items: Item[]): Item[] =>
    items.toSorted((a, b) => Number(a.isMentioned) - Number(b.isMentioned)).slice(0, MOST_LISTED);
  const files = loss.files();
  const folderChars = sharedFolderOf(files.map(({ path }) => path)).length;
  return {
    call: after.index,
    summaries: blockViewsOf(after).filter(({ id }) => summaryIds.has(id)),
    isSummaryReadable: loss.isSummaryReadable,
    constraints: lostFirst(loss.rules()).map(({ instruction: { quote, mentions }, isMentioned }) => ({
      quote,
      blockId: mentions[0]?.carried.block.id ?? 0,
      isMentioned,
    })),
    failures: lostFirst(loss.failures()).map(({ kind, last, error, tries, isMentioned }) => ({
      kind,
      action: last.request.block.label,
      error,
      wasRefused: last.outcome === 'refused',
      tries,
      isMentioned,
    })),
    files: lostFirst(files).map(({ path, wasEdited, isMentioned }) => ({
      path: path.slice(folderChars),
      wasEdited,
      isMentioned,
    })),
  };
}

function sharedFolderOf(paths: string[]): string {
  const [first = ''] = paths;
  let length = first.length;
  for (const path of paths) for (let at = 0; at < length; at++) if (path[at] !== first[at]) length = at;
  return /^.*[\\/]/s.exec(first.slice(0, length))?.[0] ?? '';
}
