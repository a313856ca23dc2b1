import type { Basis } from './tokens';

export type Unit = 'count' | 'tokens' | 'usd' | 'share';

/** A figure, with how much of it is known. An unknown one has no value, so it cannot be printed as 0. */
export type Quantity =
  { unit: Unit; state: 'known' | 'atLeast'; value: number; basis: Basis } | { unit: Unit; state: 'unknown' };

/** Null is unknown. With `isPart`, the true figure is higher than `value`. */
export function quantity(unit: Unit, value: number | null, basis: Basis, isPart = false): Quantity {
  return value === null
    ? { unit, state: 'unknown' }
    : { unit, state: isPart ? 'atLeast' : 'known', value, basis };
}

/** As much of it as is known, for sorting, scaling and shares. */
export function knownPartOf(amount: Quantity): number | null {
  return amount.state === 'unknown' ? null : amount.value;
}

/** Of one unit. Where only one of the two is known, the sum is at least that. */
export function addQuantities(a: Quantity, b: Quantity): Quantity {
  if (a.state === 'unknown') return b.state === 'unknown' ? b : { ...b, state: 'atLeast' };
  if (b.state === 'unknown') return { ...a, state: 'atLeast' };
  const basis = a.basis === 'estimated' || b.basis === 'billed' ? a.basis : b.basis;
  return quantity(a.unit, a.value + b.value, basis, a.state === 'atLeast' || b.state === 'atLeast');
}

/** Another figure that is as complete as `whole`, such as the peak of the windows that `whole` sums. */
export function asCompleteAs(whole: Quantity, value: number, basis?: Basis): Quantity {
  return whole.state === 'unknown' ? whole : { ...whole, value, basis: basis ?? whole.basis };
}

/** A count of calls or events, as complete as the sum `whole` over the same calls. */
export function countAmong(whole: Quantity, count: number): Quantity {
  return { ...asCompleteAs(whole, count, 'counted'), unit: 'count' };
}

/** A reason why totals are only a part, or less sure than a bill. */
export type Gap =
  | { kind: 'unpriced'; models: string[]; calls: number }
  | { kind: 'assumedPrice'; calls: number }
  | { kind: 'lowerStatedCost'; costUsd: number }
  | { kind: 'partialInput'; calls: number }
  | { kind: 'shortOutput'; tokens: number }
  | { kind: 'unread'; count: number }
  | { kind: 'unrecordedAgents'; titles: string[] }
  | { kind: 'unrecordedSummaries'; calls: number }
  /** Only those of the trace's own totals that are above the sums of its calls. */
  | { kind: 'statedTotals'; inputTokens?: number; outputTokens?: number; costUsd?: number };

export function gapOf<Kind extends Gap['kind']>(gaps: Gap[], kind: Kind): (Gap & { kind: Kind }) | undefined {
  return gaps.find((gap): gap is Gap & { kind: Kind } => gap.kind === kind);
}
