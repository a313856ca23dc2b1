import { formatShare, formatUsd } from './quantities';
import type { CallRef, Finding } from '../model/finding';
import type { Policy, Saving } from '../views/replay';
import type { ShownTotals } from '../views/report';
import { knownPartOf } from '../model/quantity';

/** A saving that a replay shows, with its `policy`, or that a finding names. */
export interface Change {
  title: string;
  savedUsd: number;
  policy?: Policy;
  at?: CallRef;
}

/** Largest first, from a cent up. Where a finding saves as much to the cent, it leads, since it names the cause. */
export function rankChanges(savings: Saving[], findings: Finding[]): Change[] {
  const found = findings.flatMap(({ title, costUsd, at }) =>
    costUsd ? { title, savedUsd: costUsd, at } : [],
  );
  const cents = ({ savedUsd }: Change): number => Math.round(savedUsd * 100);
  return [...found, ...savings].filter((change) => cents(change) > 0).sort((a, b) => cents(b) - cents(a));
}

export function savingWords(savedUsd: number, { cost }: ShownTotals): string {
  const costUsd = knownPartOf(cost);
  return `${formatUsd(savedUsd, 'estimated')}${costUsd ? ` (${formatShare(savedUsd / costUsd)})` : ''}`;
}
