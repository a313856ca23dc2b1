// Anthropic's counts stand in for estimates, one source at a time, for as long as that source's text is the same.
import { apportion } from '../basics/apportion';
import { groupBy } from '../basics/group';
import { tokensIn } from '../basics/sums';
import type { Basis } from '../model/tokens';
import type { Item } from './context';
import type { Sizer } from './sizer';

/** By `countKeyOf`. */
export type Counts = ReadonlyMap<string, number>;

export interface Size {
  tokens: number;
  basis: Basis;
}

/** The items of each source. */
export function batchesOf(items: Item[]): Item[][] {
  return [...groupBy(items, ({ source }) => source.label).values()];
}

export function countKeyOf(batch: Item[], model: string): string {
  return [model, ...batch.map(({ text }) => text)].join('\0');
}

export function sizeOf(items: Item[], sizer: Sizer, counts: Counts): Size {
  const sizes = batchesOf(items).map((batch): Size => {
    const tokens = countOf(batch, sizer, counts);
    // How a provider renders a tool is not public.
    const basis = batch.every(({ kind }) => kind === 'text') ? sizer.basis : 'estimated';
    return tokens === undefined ? { tokens: tokensIn(batch), basis } : { tokens, basis: 'counted' };
  });
  const isCounted =
    sizes.length > 0 ? sizes.every(({ basis }) => basis === 'counted') : sizer.basis === 'counted';
  return { tokens: tokensIn(sizes), basis: isCounted ? 'counted' : 'estimated' };
}

/** The same items, each with its estimated share of its source's count. */
export function withCounts(items: Item[], sizer: Sizer, counts: Counts): Item[] {
  const shares = new Map<Item, number | undefined>();
  for (const batch of batchesOf(items)) {
    const tokens = countOf(batch, sizer, counts);
    const parts =
      tokens === undefined
        ? []
        : apportion(
            tokens,
            batch.map((item) => item.tokens),
          );
    batch.forEach((item, index) => shares.set(item, parts[index]));
  }
  return items.map((item) => ({ ...item, tokens: shares.get(item) ?? item.tokens }));
}

function countOf(batch: Item[], { model }: Sizer, counts: Counts): number | undefined {
  return counts.size > 0 ? counts.get(countKeyOf(batch, model)) : undefined;
}
