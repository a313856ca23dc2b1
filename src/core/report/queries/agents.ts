import { totalsOfThread } from '../../analysis/cost/totals';
import type { Analysis, Carried, ThreadFacts } from '../../analysis/facts';
import type { AgentView, Page } from '../../views/inspector';
import { sum } from '../../basics/sums';
import { traitsOf } from '../../providers/models';
import { spendOf } from '../spend';
import { threadTree } from './thread-tree';

const OUTLINE_POINTS = 40;

/** The threads as a tree, each parent ahead of its children. */
export function buildAgents(analysis: Analysis, count: number): Page<AgentView> {
  const { threads } = analysis;
  const tree = threadTree(threads);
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
      spend: spendOf(thread.calls, totalsOfThread(analysis, thread)),
      outline: outlineOf(thread),
      lastWindow: thread.calls.at(-1)?.layers ?? {},
      // An agent that runs in the background returns only a receipt at once, and its answer later.
      returnedTokens: result ? Math.max(result.tokens, answerTokens(thread)) : null,
    };
  });
  return { items, itemCount: tree.length };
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
