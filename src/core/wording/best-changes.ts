import { LEVER_NAMES, type Advice } from '../model/advice';
import { knownPartOf } from '../model/quantity';
import type { RangeUsd, Saving } from '../views/replay';
import type { ShownTotals } from '../views/report';
import { formatShare, formatUsd } from './quantities';

/** Completes "It saves …". */
export function formatRange([leastUsd, mostUsd]: RangeUsd): string {
  if (leastUsd < 0)
    return `up to ${formatUsd(mostUsd, 'estimated')}, or loses up to ${formatUsd(-leastUsd, 'estimated')}`;
  return `${formatUsd(leastUsd, 'estimated')} to ${formatUsd(mostUsd)}`;
}

/** A trade-off has a range where one is known, and else only its upper end. */
export function savingWords({ savedUsd, savedRangeUsd, isTradeOff }: Saving, { cost }: ShownTotals): string {
  if (savedRangeUsd) return formatRange(savedRangeUsd);
  const costUsd = knownPartOf(cost);
  return `${isTradeOff ? 'up to ' : ''}${formatUsd(savedUsd, 'estimated')}${costUsd ? ` (${formatShare(savedUsd / costUsd)})` : ''}`;
}

export function leverWords({
  lever,
  isTradeOff,
  changesModel,
}: Pick<Advice, 'lever'> & Partial<Advice>): string {
  const loss = changesModel ? 'another model may do worse' : 'the model sees less';
  return LEVER_NAMES[lever] + (isTradeOff && lever !== 'none' ? `, and a trade-off: ${loss}` : '');
}
