import { totalsOfThread } from '../../analysis/cost/totals';
import type { Analysis, ThreadFacts } from '../../analysis/facts';
import type { Totals } from '../../views/report';

export interface ThreadInTree {
  thread: ThreadFacts;
  depth: number;
}

/** The threads that have calls: each parent, then its sub-agents in the order in which it launched them. */
export function threadTree(threads: ThreadFacts[]): ThreadInTree[] {
  const children = new Map<string | null, ThreadFacts[]>(threads.map(({ thread }) => [thread.id, []]));
  for (const child of threads) children.get(child.thread.parentId)?.push(child);
  const depths = new Map<ThreadFacts, number>();
  const roots = threads.filter(({ thread }) => !children.has(thread.parentId));
  // Threads whose parents form a cycle have no root, and are reached last.
  const waiting = [...roots, ...threads].map((thread) => ({ thread, depth: 0 })).reverse();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { thread, depth } = next;
    if (depths.has(thread)) continue;
    depths.set(thread, depth);
    for (const child of inLaunchOrder(thread, children.get(thread.thread.id) ?? []).toReversed())
      waiting.push({ thread: child, depth: depth + 1 });
  }
  return [...depths].filter(([{ calls }]) => calls.length > 0).map(([thread, depth]) => ({ thread, depth }));
}

/** In the order of the tree. */
export function threadTotalsOf(analysis: Analysis): { title: string; totals: Totals }[] {
  return threadTree(analysis.threads).map(({ thread: facts }) => ({
    title: facts.thread.title,
    totals: totalsOfThread(analysis, facts),
  }));
}

/** A thread that no recorded tool call launched is placed by the time of its first call. */
function inLaunchOrder(parent: ThreadFacts, children: ThreadFacts[]): ThreadFacts[] {
  if (children.length < 2) return children;
  const launches = new Map<string | undefined, { timeMs: number | null; order: number }>();
  for (const { reply, timeMs } of parent.thread.calls)
    for (const { toolCallId } of reply)
      if (toolCallId) launches.set(toolCallId, { timeMs, order: launches.size });
  const keyed = children.map((child) => {
    const launch = launches.get(child.thread.spawnedByToolCallId);
    const timeMs = (launch ?? child.thread.calls[0])?.timeMs ?? Number.MAX_SAFE_INTEGER;
    return { child, timeMs, order: launch?.order ?? launches.size };
  });
  return keyed.sort((a, b) => a.timeMs - b.timeMs || a.order - b.order).map(({ child }) => child);
}
