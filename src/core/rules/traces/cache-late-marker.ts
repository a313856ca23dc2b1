import { missCostUsd } from '../../analysis/cache/economy';
import { LEAST_READ_SHARE, sharingOf, type Unshared } from '../../analysis/cache/openings';
import { blockAt } from '../../analysis/window';
import { aboutTokens, plural } from '../../wording/quantities';
import { sum, sumUsd } from '../../basics/sums';
import type { Rule } from './rule';

/** Conversations that begin alike, with no marker until after the part in which they differ. */
export const cacheLateMarker: Rule = {
  id: 'cache-late-marker',
  name: 'Cache marker after text that varies',
  check(analysis) {
    const late = sharingOf(analysis).unshared.filter(
      ({ shared, markedTokens }) => markedTokens < shared.tokens * LEAST_READ_SHARE,
    );
    const [first] = late;
    if (!first) return [];
    const unreadOf = ({ shared, markedTokens, opening }: Unshared): number =>
      shared.tokens - Math.max(markedTokens, opening.facts.usage.cacheReadTokens);
    const tokens = sum(late.map(unreadOf));
    const { facts, thread } = first.opening;
    const varying = blockAt(facts, first.shared.tokens)?.block;
    const { file, line } = varying?.source ?? facts.call.source;
    return [
      {
        severity: late.length > 1 ? 'warning' : 'info',
        title: `No marker ends the shared prefix: ${aboutTokens(tokens)} paid again`,
        message: `${plural(late.length, 'conversation')} began with the same ${aboutTokens(first.shared.tokens)} as an earlier one, and did not read them. The cache stores a prefix only at a marker, and the next marker comes after ${varying ? `“${varying.label}”` : 'text'}, which differs between them.`,
        remedy:
          'Put a cache marker on the last block that all the conversations share, usually the system prompt.',
        file,
        line,
        at: { thread, call: 0 },
        tokens,
        costUsd: sumUsd(late.map((each) => missCostUsd(each.opening.facts, unreadOf(each)))),
      },
    ];
  },
};
