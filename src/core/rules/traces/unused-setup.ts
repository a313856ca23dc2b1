import { SetupUses } from '../../analysis/activity/setup-use';
import type { Waste } from '../../analysis/cost/waste';
import type { Analysis } from '../../analysis/facts';
import { groupBy } from '../../basics/group';
import { sum } from '../../basics/sums';
import { setupKeyOf, type SetupEntry, type SetupItem } from '../../model/setup';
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
    const threads = analysis.threads.filter(({ calls }) => calls.length >= LEAST_CALLS_FOR_USE);
    const used = usedKeysOf(analysis);
    const listings = threads.flatMap((thread) =>
      thread.carried
        .filter(({ block }) => block.setup)
        .flatMap((carried): Listing[] => {
          const entries = carried.block.setup?.filter(isListed);
          if (!entries?.length) return [];
          const unused = entries.filter((entry) => !used.has(setupKeyOf(entry)));
          const tokens = carried.tokens * sum(unused.map(({ share }) => share));
          return [{ ...pricer.price(thread, carried, tokens), entries, unused }];
        }),
    );
    return worthwhile(analysis, [listings]).map(describe);
  },
};

function usedKeysOf({ trace, threads }: Analysis): Set<string> {
  const uses = new SetupUses(trace.blocks);
  const used = new Set<SetupItem>();
  for (const { calls } of threads)
    for (const call of calls) for (const item of uses.inCall(call)) used.add(item);
  return new Set(Array.from(used, setupKeyOf));
}

function describe({ items, finding }: Saving<Listing>): RuleFinding {
  // Sub-agents, and the window after a compaction, carry the same entries again.
  const distinct = <Entry extends SetupEntry>(entries: Entry[]): Entry[] =>
    Array.from(groupBy(entries, setupKeyOf).values(), ([first]) => first);
  const listed = distinct(items.flatMap(({ entries }) => entries));
  const unused = distinct(
    items.flatMap(({ carried, unused }) =>
      unused.map((entry) => ({ ...entry, tokens: entry.share * carried.tokens })),
    ),
  );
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
