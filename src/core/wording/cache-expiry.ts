import type { CacheExpiry } from '../views/cache';
import { formatDuration, formatUsd } from './quantities';

/** A guess: a run whose cache expired longer ago than this is over, and its next call is of no interest. */
const SHOWN_AFTER_MS = 60 * 60_000;
/** The longest lifetime in `cache-rules.ts` is 12 hours, so a later expiry comes from a wrong clock. */
const MOST_LEFT_MS = 13 * 60 * 60_000;

/** Null once the run is long over. */
export function describeExpiry(
  { atMs, isApproximate, warmUsd, coldUsd }: CacheExpiry,
  nowMs: number,
): { when: string; cost: string } | null {
  const leftMs = atMs - nowMs;
  if (leftMs < -SHOWN_AFTER_MS || leftMs > MOST_LEFT_MS) return null;
  const span = formatDuration(Math.abs(leftMs));
  const [warm, cold] = [formatUsd(warmUsd, 'estimated'), formatUsd(coldUsd, 'estimated')];
  const isPriced = coldUsd !== null;
  if (leftMs > 0) {
    return {
      when: `The cache expires in ${isApproximate ? 'about ' : ''}${span}.`,
      cost: isPriced ? `Sending this window again costs ${warm} until then, and up to ${cold} after.` : '',
    };
  }
  return {
    when: `The cache ${isApproximate ? 'probably ' : ''}expired ${span} ago.`,
    cost: isPriced ? `Sending this window again now costs up to ${cold}, against ${warm} from cache.` : '',
  };
}
