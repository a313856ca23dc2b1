import { sum } from '../analysis/apportion';
import { sumUsd } from '../analysis/bill';
import type { CallFacts, ThreadFacts } from '../analysis/facts';
import { CAUSE_NAMES, type BreakCause, type CacheBreak } from '../model/cache';
import { formatTokens, plural } from '../model/display';
import type { Rule, RuleFinding } from './rule';

interface Broken {
  thread: ThreadFacts;
  call: CallFacts;
  cacheBreak: CacheBreak;
}

const REMEDIES: Partial<Record<BreakCause, string>> = {
  expired: 'Answer before the cache expires, compact before a long pause, or use the longer cache lifetime.',
  'model-changed':
    'Each model has its own cache. Switch at the start of a task, or hand the work to a sub-agent.',
  compaction: 'A compaction always pays for its new window once. Nothing is wrong.',
  rewind: 'Going back drops what was cached after that point. Nothing is wrong.',
};

/** One finding for each cause, with the total of its breaks. */
export const cacheBreak: Rule = {
  id: 'cache-break',
  name: 'Cache break',
  check({ threads }) {
    const byCause = new Map<BreakCause, Broken[]>();
    for (const thread of threads) {
      for (const call of thread.calls) {
        if (!call.cacheBreak) continue;
        const group = byCause.get(call.cacheBreak.cause) ?? [];
        byCause.set(call.cacheBreak.cause, group);
        group.push({ thread, call, cacheBreak: call.cacheBreak });
      }
    }
    return [...byCause].map(([cause, group]) => describe(cause, group));
  },
};

function describe(cause: BreakCause, group: Broken[]): RuleFinding {
  const worst = group.reduce((a, b) => (b.cacheBreak.lostTokens > a.cacheBreak.lostTokens ? b : a));
  const tokens = sum(group.map((broken) => broken.cacheBreak.lostTokens));
  const where = `call ${worst.call.index + 1}`;
  const subject =
    group.length === 1
      ? `The cache broke at ${where}`
      : `${plural(group.length, 'cache break')}, the largest at ${where},`;
  return {
    severity: cause === 'compaction' || cause === 'rewind' ? 'info' : 'warning',
    title: `${CAUSE_NAMES[cause]}: ${formatTokens(tokens)} cached tokens lost`,
    message: `${subject} ${group.length === 1 ? 'and ' : ''}lost ${formatTokens(tokens)} tokens. ${worst.cacheBreak.evidence}`,
    remedy: REMEDIES[cause] ?? 'Keep the start of the request the same from call to call, and only append.',
    file: worst.call.call.source.file,
    line: worst.call.call.source.line,
    at: { thread: worst.thread.index, call: worst.call.index },
    tokens,
    costUsd: sumUsd(group.map((broken) => broken.cacheBreak.extraCostUsd)),
  };
}
