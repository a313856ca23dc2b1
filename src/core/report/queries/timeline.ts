import { followsCompaction } from '../../analysis/instructions/compaction-loss';
import type { Analysis, CallFacts } from '../../analysis/facts';
import type { Timeline } from '../../views/call';

export function buildTimeline({ threads }: Analysis, thread: number): Timeline {
  const calls = threads[thread]?.calls ?? [];
  const indexesWhere = (test: (facts: CallFacts) => unknown): number[] =>
    calls.filter(test).map((facts) => facts.index);
  return {
    thread,
    inputTokens: calls.map((facts) => facts.inputTokens),
    basis: threads[thread]?.totals.basis ?? 'billed',
    breaks: indexesWhere((facts) => facts.cacheBreak),
    compactions: indexesWhere(followsCompaction),
  };
}
