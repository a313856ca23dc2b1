import { outcomeOf } from '../../analysis/replay/outcome';
import { planReplay } from '../../analysis/replay/plan';
import { InputError } from '../../basics/input-error';
import {
  DEFAULT_CLEARING,
  type Clearing,
  type Policy,
  type ReplayTotals,
  type Suggestion,
} from '../../views/replay';
import type { Profile } from '../profile';
import { LEAST_SHARE_OF_COST, realTotals } from './replay-view';
import { knownPartOf } from '../../model/quantity';

/** Of the peak window. A guess at a grid that is fine enough. */
const TRIGGER_SHARES = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
const CLEAR_AT_LEAST_SHARES = [0.05, 0.1, 0.2, 0.3, 0.45];
/** A guess. Each setting is a whole replay, so a longer run tries every second one. */
const MOST_CALLS_FOR_ALL = 3000;

/** The cheapest trigger and batch, with the rest of the policy. `keep` is not searched: less is always cheaper, and riskier. */
export async function suggestClearing(profile: Profile, policy: Policy): Promise<Suggestion> {
  const { analysis } = profile;
  const plan = await planReplay(analysis, policy, profile.textsOf);
  const costUnder = (clear: Clearing | undefined): number | null => {
    try {
      return knownPartOf(outcomeOf(analysis, { ...plan, policy: { ...policy, clear } }).totals.cost);
    } catch (error) {
      // Another model's window may hold the run under one setting, and not under another.
      if (error instanceof InputError) return Infinity;
      throw error;
    }
  };
  const withoutUsd = costUnder(undefined);
  if (withoutUsd === null)
    throw new InputError('The model has no price, so no setting can be called the cheapest.');
  const settings = clearingsFor(realTotals(analysis), policy.clear ?? DEFAULT_CLEARING).concat(
    policy.clear ?? [],
  );
  // Of two that cost the same, the person's own, or else the one that clears later.
  const [best] = settings
    .map((clear) => ({ clear, costUsd: costUnder(clear) ?? Infinity }))
    .reverse()
    .sort((a, b) => a.costUsd - b.costUsd);
  const triedCount = settings.length;
  if (!best || !(best.costUsd < withoutUsd * (1 - LEAST_SHARE_OF_COST)))
    return { clear: null, savedUsd: null, triedCount };
  return {
    clear: best.clear,
    isOwn: best.clear === policy.clear,
    savedUsd: Number.isFinite(withoutUsd) ? withoutUsd - best.costUsd : null,
    triedCount,
  };
}

function clearingsFor({ peakTokens, calls }: ReplayTotals, base: Clearing): Clearing[] {
  const thousands = (share: number): number => Math.max(1, Math.round((peakTokens * share) / 1000)) * 1000;
  const thinned = (shares: number[]): number[] =>
    shares.filter((_, index) => calls <= MOST_CALLS_FOR_ALL || index % 2 === 1);
  return thinned(TRIGGER_SHARES).flatMap((trigger) =>
    thinned(CLEAR_AT_LEAST_SHARES)
      .filter((least) => least < trigger)
      .map((least) => ({
        ...base,
        triggerTokens: thousands(trigger),
        clearAtLeastTokens: thousands(least),
      })),
  );
}
