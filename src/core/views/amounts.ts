import type { Amount, Measure } from './profile';

/** A run has no cost where none of its calls has a price. */
interface Ranked {
  tokens: number;
  costUsd: number | null;
}

export function addTo(total: Amount, tokens: number, costUsd: number): void {
  total.tokens += tokens;
  total.costUsd += costUsd;
}

export function amountOf(items: Iterable<Amount>): Amount {
  const total = { tokens: 0, costUsd: 0 };
  for (const { tokens, costUsd } of items) addTo(total, tokens, costUsd);
  return total;
}

export function dearestFirst(a: Ranked, b: Ranked): number {
  return (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.tokens - a.tokens;
}

/** The largest first. */
export function rankedBy<Item extends Ranked>(measure: Measure, items: Item[] = []): Item[] {
  return items.toSorted((a, b) => (b[measure] ?? 0) - (a[measure] ?? 0));
}

/** What a view needs to show the `count` largest by either measure. */
export function largestByEither<Item extends Ranked>(items: Item[], count: number): Set<Item> {
  return new Set(
    (['costUsd', 'tokens'] as const).flatMap((measure) => rankedBy(measure, items).slice(0, count)),
  );
}
