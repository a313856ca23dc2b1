import { SetupUses } from '../../analysis/activity/setup-use';
import type { Waste } from '../../analysis/cost/waste';
import type { Analysis, Carried } from '../../analysis/facts';
import { groupBy } from '../../basics/group';
import { sum } from '../../basics/sums';
import { SetupMap, type SetupEntry } from '../../model/setup';
import { SETUP_NOUNS } from '../../wording/profile';
import { aboutTokens, plural } from '../../wording/quantities';
import { LEAST_CALLS_FOR_USE, someOf } from './evidence';
import type { Rule, RuleFinding } from './rule';
import { worthwhile, type Saving } from './savings';

interface Listing extends Waste {
  entries: SetupEntry[];
  unused: SetupEntry[];
}

const isListed = ({ kind, isBody }: SetupEntry): boolean => (kind === 'skill' || kind === 'agent') && !isBody;

export const unusedSetup: Rule = {
  id: 'unused-setup',
  name: 'Confusion: skills and agents that were never used',
  lacks: ({ trace }) =>
    trace.blocks.some(({ setup }) => setup?.some(isListed))
      ? undefined
      : 'The trace records no listing of skills or agents.',
  check(analysis, { pricer }) {
    const carriedListings = analysis.threads.map((thread) => ({
      thread,
      listings: thread.carried.filter(({ block }) => block.setup?.some(isListed)),
    }));
    const used = usesOf(
      analysis,
      carriedListings.flatMap(({ listings }) => listings),
    );
    const listings = carriedListings
      .filter(({ thread }) => thread.calls.length >= LEAST_CALLS_FOR_USE)
      .flatMap(({ thread, listings }) =>
        listings.map((carried): Listing => {
          const entries = carried.block.setup?.filter(isListed) ?? [];
          const unused = entries.filter((entry) => !used.get(entry));
          const tokens = carried.tokens * sum(unused.map(({ share }) => share));
          return { ...pricer.price(thread, carried, tokens), entries, unused };
        }),
      );
    return worthwhile(analysis, [listings]).map(describe);
  },
};

function usesOf({ threads }: Analysis, listings: Carried[]): SetupMap<true> {
  const uses = new SetupUses(listings.map(({ block }) => block));
  const used = new SetupMap<true>();
  for (const { calls } of threads)
    for (const call of calls) for (const item of uses.inCall(call)) used.set(item, true);
  return used;
}

/** Sub-agents, and the window after a compaction, carry the same entries again. */
function distinct(listings: Listing[], list: 'entries' | 'unused'): (SetupEntry & { tokens: number })[] {
  const seen = new SetupMap<true>();
  const found: (SetupEntry & { tokens: number })[] = [];
  for (const listing of listings)
    for (const entry of listing[list]) {
      if (seen.get(entry)) continue;
      seen.set(entry, true);
      found.push({ ...entry, tokens: entry.share * listing.carried.tokens });
    }
  return found;
}

function describe({ items, finding }: Saving<Listing>): RuleFinding {
  const listed = distinct(items, 'entries');
  const unused = distinct(items, 'unused');
  const tokens = Math.round(sum(unused.map((entry) => entry.tokens)));
  const largest = unused.toSorted((a, b) => b.tokens - a.tokens).map(({ name }) => name);
  const usedCount = listed.length - unused.length;
  return {
    ...finding,
    // One run says little: the next may need them.
    severity: 'info',
    tokens,
    title: `${countWords(unused)} listed and never used`,
    message: `The run listed ${countWords(listed)}, and its recorded calls used ${usedCount || 'none'}. The ${usedCount ? 'others' : 'entries'} (${someOf(largest)}) took ${aboutTokens(tokens)} in each of up to ${plural(items[0].calls, 'call')}.`,
    remedy:
      'Turn off those that your other runs do without too. The profile of your runs shows which they are.',
    remedyKind: 'select',
  };
}

function countWords(entries: SetupEntry[]): string {
  const kinds = [...groupBy(entries, ({ kind }) => kind)].sort(([a], [b]) => b.localeCompare(a));
  return kinds.map(([kind, own]) => plural(own.length, SETUP_NOUNS[kind])).join(' and ');
}
