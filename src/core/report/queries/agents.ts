import type { Analysis, Carried, ThreadFacts } from '../../analysis/facts';
import type { AgentView, Page } from '../../views/inspector';
import { sum } from '../../basics/sums';
import { traitsOf } from '../../providers/models';
import { spendOf } from '../spend';

const OUTLINE_POINTS = 40;

/** The threads as a tree, each parent ahead of its children. */
export function buildAgents({ threads }: Analysis, count: number): Page<AgentView> {
  const tree = treeOf(threads).filter(({ thread }) => thread.calls.length > 0);
  const results = new Map<string | undefined, Carried>();
  for (const { carried } of threads)
    for (const item of carried)
      if (item.block.kind === 'toolResult' && !results.has(item.block.toolCallId))
        results.set(item.block.toolCallId, item);
  const items = tree.slice(0, count).map(({ thread, depth }): AgentView => {
    const { title, spawnedByToolCallId } = thread.thread;
    const result = spawnedByToolCallId === undefined ? undefined : results.get(spawnedByToolCallId);
    return {
      thread: thread.index,
      depth,
      title,
      spend: spendOf(thread.calls),
      outline: outlineOf(thread),
      lastWindow: thread.calls.at(-1)?.layers ?? {},
      // An agent that runs in the background returns only a receipt at once, and its answer later.
      returnedTokens: result ? Math.max(result.tokens, answerTokens(thread)) : null,
    };
  });
  return { items, itemCount: tree.length };
}

function treeOf(threads: ThreadFacts[]): { thread: ThreadFacts; depth: number }[] {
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
    for (const child of children.get(thread.thread.id)?.toReversed() ?? [])
      waiting.push({ thread: child, depth: depth + 1 });
  }
  return [...depths].map(([thread, depth]) => ({ thread, depth }));
}

function outlineOf({ calls }: ThreadFacts): number[] {
  const width = Math.ceil(calls.length / OUTLINE_POINTS);
  const outline: number[] = [];
  for (const { index, inputTokens } of calls) {
    const point = Math.floor(index / width);
    outline[point] = Math.max(outline[point] ?? 0, inputTokens);
  }
  return outline;
}

function answerTokens({ thread }: ThreadFacts): number {
  const { reply = [], model = '' } = thread.calls.at(-1) ?? {};
  const { vocabulary } = traitsOf(model);
  return Math.round(sum(reply.filter(({ kind }) => kind === 'text').map(({ size }) => size[vocabulary])));
}
