import { unreadRate } from '../../providers/catalogue';
import type { CallFacts } from '../facts';

/** What each token that the call did not read from cache cost above one that it did. Null without a price. */
export function missPremium({ call, usage, rates }: CallFacts): number | null {
  return rates && (unreadRate(usage, rates) - rates.cacheRead) * (call.charges?.[0]?.priceFactor ?? 1);
}
