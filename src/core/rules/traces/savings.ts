import type { Analysis, Carried, ThreadFacts } from '../../analysis/facts';
import type { Waste } from '../../analysis/cost/waste';
import { sum, sumUsd, tokensIn } from '../../basics/sums';
import { pointAt } from './evidence';
import type { RuleContext, RuleFinding } from './rule';

// What the rules that save tokens share: which savings are worth a finding, and how loud it is.

/** Guesses at the least saving that is worth a reader's time, and at one that is worth a warning. */
const LEAST_TOKENS = 300;
const LEAST_USD = 0.03;
const WARNING_USD = 0.5;
/** A guess, as a share of the run's cost. A small run that is made a million times has small sums and large shares. */
const LARGE_SHARE = 0.03;
/** A guess at how many of one kind a reader acts on. */
const MOST_FINDINGS = 3;
/** Guesses. Text is read back from the file, so a rule looks at the blocks that cost most. */
const MOST_TEXTS = 24;
const MOST_TEXT_BYTES = 1_000_000;

export interface Saving<Item extends Waste> {
  /** The largest first. */
  items: [Item, ...Item[]];
  tokens: number;
  finding: Omit<RuleFinding, 'title' | 'message' | 'remedy'>;
}

/** Makes one saving of each group, and gives the few that are worth acting on, the largest first. */
export function worthwhile<Item extends Waste>(
  { totals }: Analysis,
  groups: Iterable<Item[]>,
): Saving<Item>[] {
  const shareOf = ({ costUsd, tokens, calls }: Waste): number =>
    costUsd !== null && totals.costUsd ? costUsd / totals.costUsd : (tokens * calls) / totals.inputTokens;
  return Array.from(groups, (items) => ({
    items,
    share: sum(items.map(shareOf)),
    tokens: Math.round(tokensIn(items)),
    costUsd: sumUsd(items.map(({ costUsd }) => costUsd)),
  }))
    .filter(
      ({ share, tokens, costUsd }) =>
        tokens >= LEAST_TOKENS && (share >= LARGE_SHARE || (costUsd ?? 0) >= LEAST_USD),
    )
    .sort((a, b) => b.share - a.share)
    .slice(0, MOST_FINDINGS)
    .map(({ items: unsorted, share, tokens, costUsd }) => {
      const items = unsorted.toSorted((a, b) => shareOf(b) - shareOf(a)) as [Item, ...Item[]];
      const claims = items.map(({ carried }) => carried) as [Carried, ...Carried[]];
      const severity = share >= LARGE_SHARE || (costUsd ?? 0) >= WARNING_USD ? 'warning' : 'info';
      const place = pointAt(items[0].thread, claims, items[0].fromCall);
      return { items, tokens, finding: { severity, ...place, tokens, costUsd, claims } };
    });
}

export interface Candidate {
  thread: ThreadFacts;
  carried: Carried;
}

/** The large blocks whose saving no rule has counted yet. */
export function unclaimed(
  { activities, claimed }: RuleContext,
  test: (carried: Carried) => boolean,
): Candidate[] {
  return activities.flatMap(({ thread, large }) =>
    large.filter((carried) => test(carried) && !claimed.has(carried)).map((carried) => ({ thread, carried })),
  );
}

/** The costliest of the blocks, with their text. */
export async function withTexts<Item extends Candidate>(
  { textsOf }: RuleContext,
  candidates: Item[],
  mostTexts = MOST_TEXTS,
): Promise<(Item & { text: string })[]> {
  let bytes = 0;
  const chosen = candidates
    .map((item) => ({ item, costUsd: item.carried.costUsd }))
    .sort((a, b) => b.costUsd - a.costUsd || b.item.carried.tokens - a.item.carried.tokens)
    .slice(0, mostTexts)
    .map(({ item }) => item)
    .filter(({ carried }, index) => (bytes += carried.block.bytes) <= MOST_TEXT_BYTES || index === 0);
  const texts = await textsOf(chosen.map(({ carried }) => carried.block));
  return chosen.flatMap((item) => {
    const text = texts.get(item.carried.block);
    return text === undefined ? [] : { ...item, text };
  });
}
