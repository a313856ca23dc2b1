import type { ThreadFacts } from '../../analysis/facts';
import { findSearches, REPORT_TOKENS, type Search } from '../../analysis/activity/searches';
import type { Waste } from '../../analysis/cost/waste';
import { aboutTokens, plural } from '../../wording/quantities';
import { sum, tokensIn } from '../../basics/sums';
import { lacksResults } from './evidence';
import type { Rule, RuleContext } from './rule';
import { worthwhile } from './savings';

/** A guess: over fewer calls the results cost less than a sub-agent does. */
const LEAST_CALLS_AFTER = 10;

export const delegableSearch: Rule = {
  id: 'delegable-search',
  name: 'A long search that a sub-agent could do',
  lacks: lacksResults,
  check(analysis, context) {
    const searches = context.activities
      .filter(({ thread }) => thread.thread.parentId === null)
      .flatMap((activity) =>
        findSearches(activity).map((search) => wastesOf(activity.thread, search, context)),
      );
    return worthwhile(analysis, searches).map(({ items: [{ search, calls }], finding }) => ({
      ...finding,
      title: `A search of ${search.actions.length} reads stayed for ${plural(calls, 'more call')}`,
      message:
        `Calls ${search.firstCall + 1} to ${search.lastCall} only read. Of their ${search.actions.length} results, ` +
        `${aboutTokens(sum(search.spare.map(({ result }) => result.tokens)))} are not files that were changed afterwards, and ${plural(calls, 'later call')} carried them.`,
      remedy: `Hand such a search to a sub-agent. The saving assumes a report of ${REPORT_TOKENS / 1000}k tokens; What if also prices the sub-agent's start.`,
      remedyKind: 'isolate',
    }));
  },
};

/** A sub-agent would have read the same, so only the calls after the search save anything. */
function wastesOf(
  thread: ThreadFacts,
  search: Search,
  { pricer, claimed }: RuleContext,
): (Waste & { search: Search })[] {
  const results = search.spare.map(({ result }) => result).filter((result) => !claimed.has(result));
  const savedShare = Math.max(0, 1 - REPORT_TOKENS / tokensIn(results));
  return results
    .map((result) => ({
      ...pricer.price(thread, result, result.tokens * savedShare, search.lastCall + 1),
      search,
    }))
    .filter(({ calls }) => calls >= LEAST_CALLS_AFTER);
}
