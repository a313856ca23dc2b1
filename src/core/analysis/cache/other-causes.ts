import { cachedTokens, type Difference } from '../../model/cache';
import { cacheRulesOf } from '../../providers/cache-rules';
import type { BreakContext, Explanation } from './break-context';
import { expired, explainDifference } from './causes';
import { offsetIn, tailOf } from '../window';

/** Something beside a break's named cause that would have broken the cache by itself. */
export interface OtherCause extends Explanation {
  /** How much could have been read in spite of it. */
  readableTokens: number;
}

export function otherCauses(context: BreakContext, named: Explanation): OtherCause[] {
  const expiry = named.cause === 'expired' ? undefined : expired(context);
  // One compaction, rewind or reason that the provider states covers all the differences of its kind.
  const hasSeparateEdits =
    named.difference !== undefined && !['rewind', 'thinking-dropped'].includes(named.cause);
  const changes = context.differences
    .filter((difference) => difference !== named.difference)
    // No model is sent another's thinking, so that is part of the switch.
    .filter(({ before }) => named.cause !== 'model-changed' || before?.kind !== 'thinking')
    .map((difference) => ({
      ...explainDifference(context, difference),
      readableTokens: readableBefore(context, difference),
    }))
    .filter(({ cause }) => cause !== named.cause || hasSeparateEdits);
  return expiry ? [{ ...expiry, readableTokens: context.readTokens }, ...changes] : changes;
}

/** Where entries end only at markers, a change loses all back to the last entry ahead of it. */
function readableBefore({ calls, before }: BreakContext, { tokenOffset }: Difference): number {
  const { cacheControl, model } = before.call;
  const rules = cacheRulesOf(model);
  if (tokenOffset < (rules?.leastTokens ?? 0)) return 0;
  if (rules?.matching !== 'breakpoints' || !cacheControl) return tokenOffset;
  const marked = new Set(cacheControl.markers.map(({ block }) => block));
  const markerEnds = [...tailOf(before.preamble), ...tailOf(before.history)]
    .filter(({ carried }) => marked.has(carried.block))
    .map((slot) => offsetIn(before, slot) + slot.carried.tokens);
  const earlierEnds = calls
    .slice(Math.max(0, before.index - rules.lookBackPositions), before.index)
    .map(({ usage }) => cachedTokens(usage));
  return [...markerEnds, ...earlierEnds].reduce(
    (most, end) => (end <= tokenOffset && end > most ? end : most),
    0,
  );
}
