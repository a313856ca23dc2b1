import { DEFAULT_CLEARING, type Saving } from '../../views/replay';

/** A guess. Of the bill: a smaller saving is hardly worth a change. */
export const LEAST_SHARE_WORTH_A_CHANGE = 0.02;
/** An earlier cut is nearly always cheaper and always riskier, so none is tried below the default of Anthropic's API. */
export const TRIGGERS_TOKENS = [1, 2, 4].map((times) => times * DEFAULT_CLEARING.triggerTokens);

/**
 * First those that take nothing from the model, then the trade-offs, then what is too small to matter: each group by
 * its saving. What nobody can change is left out, as is what rounds to no cent.
 */
export function rankSavings<Item extends Saving>(savings: Item[], costUsd: number): Item[] {
  const groupOf = ({ savedUsd, isTradeOff }: Saving): number =>
    savedUsd < costUsd * LEAST_SHARE_WORTH_A_CHANGE ? 2 : Number(isTradeOff);
  return savings
    .filter(({ lever, savedUsd }) => lever !== 'none' && Math.round(savedUsd * 100) > 0)
    .sort((a, b) => groupOf(a) - groupOf(b) || b.savedUsd - a.savedUsd);
}
