export function sum(numbers: number[]): number {
  let total = 0;
  for (let index = 0; index < numbers.length; index++) total += numbers[index] as number;
  return total;
}

export function tokensIn(items: readonly { tokens: number | null }[]): number {
  let total = 0;
  for (const { tokens } of items) total += tokens ?? 0;
  return total;
}

/** Null as soon as one part is unknown: a partial sum would read as the whole. */
export function sumUsd(costs: (number | null)[]): number | null {
  return costs.reduce((total, cost) => (total === null || cost === null ? null : total + cost), 0);
}

/** 0 for none. A spread into `Math.max` would overflow the stack on a long run. */
export function largestOf(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}

/** The first of those that are largest. The list must not be empty. */
export function largestBy<Item>(items: readonly Item[], sizeOf: (item: Item) => number): Item {
  return items.reduce((most, item) => (sizeOf(item) > sizeOf(most) ? item : most));
}

/** NaN for no values. */
export function medianOf(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}
