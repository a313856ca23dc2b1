import { missCostUsd } from '../../analysis/cache/economy';
import { LEAST_READ_SHARE, sharingOf, type Unshared } from '../../analysis/cache/openings';
import { aboutTokens, plural } from '../../wording/quantities';
import { sum, sumUsd } from '../../basics/sums';
import { pointAtCall } from './evidence';
import type { Rule } from './rule';

/** A guess at how long the response to a large, uncached prompt can take to begin. */
const OVERLAP_MS = 10_000;

function wroteAgain({ opening, earlier, markedTokens }: Unshared): boolean {
  if (opening.timeMs === null || earlier.timeMs === null) return false;
  const { cacheReadTokens, cacheWriteTokens } = opening.facts.usage;
  const isUnread = cacheReadTokens < markedTokens * LEAST_READ_SHARE;
  return isUnread && cacheWriteTokens > 0 && opening.timeMs - earlier.timeMs <= OVERLAP_MS;
}

/** First calls that were sent together, so that each wrote the prefix that they share. */
export const cacheParallelWrites: Rule = {
  id: 'cache-parallel-writes',
  name: 'Parallel calls wrote one prefix',
  check(analysis) {
    const repeats = sharingOf(analysis).unshared.filter(wroteAgain);
    const [first] = repeats;
    if (!first) return [];
    const rewrittenOf = ({ markedTokens, opening }: Unshared): number =>
      markedTokens - opening.facts.usage.cacheReadTokens;
    const tokens = sum(repeats.map(rewrittenOf));
    const { facts, thread } = first.opening;
    return [
      {
        severity: 'warning',
        title: `Parallel calls wrote one prefix again: ${aboutTokens(tokens)}`,
        message: `${plural(repeats.length, 'conversation')} started within seconds of another with the same first ${aboutTokens(first.markedTokens)}, and wrote them again. An entry can be read only once the response that writes it has begun.`,
        remedy: 'Send one request first, and the others when its response begins.',
        ...pointAtCall(thread, facts),
        tokens,
        costUsd: sumUsd(repeats.map((each) => missCostUsd(each.opening.facts, rewrittenOf(each)))),
      },
    ];
  },
};
