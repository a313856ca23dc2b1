import { finalCallOf, firstCallOf, outputKeyOf, type Activity } from '../../analysis/activity/actions';
import type { Carried } from '../../analysis/facts';
import type { Waste } from '../../analysis/cost/waste';
import { aboutTokens, quote } from '../../wording/quantities';
import type { Layer } from '../../model/layers';
import { callName } from './evidence';
import type { Rule, RuleContext } from './rule';
import { worthwhile } from './savings';

/** A guess: shorter texts, such as an empty result, are equal by accident. */
const LEAST_BYTES = 800;
const LAYERS_OF_CONTENT = new Set<Layer>(['retrieved', 'toolResults', 'memory', 'user']);

export const duplicateContent: Rule = {
  id: 'duplicate-content',
  name: 'The same content twice',
  check(analysis, context) {
    const copies = context.activities.flatMap((activity) => secondCopies(activity, context));
    return worthwhile(analysis, [copies]).map(({ items, tokens, finding }) => {
      const [{ thread, carried, original, fromCall }] = items;
      const others =
        items.length > 1 ? ` In all, ${items.length} needless copies held ${aboutTokens(tokens)}.` : '';
      return {
        ...finding,
        blockIds: [...(finding.blockIds ?? []), original.block.id],
        title: `Twice in the window: ${quote(carried.block.label, 50)}${items.length > 1 ? ` and ${items.length - 1} more` : ''}`,
        message:
          `${quote(carried.block.label)} (${aboutTokens(carried.tokens)}) entered at ${callName(thread, fromCall)}, ` +
          `while the same text from call ${firstCallOf(original) + 1} was still in the window.${others}`,
        remedy: 'Send it once. A tool can answer a repeated request with "unchanged".',
        remedyKind: 'select',
      };
    });
  },
};

function secondCopies(
  { thread, large }: Activity,
  { pricer, claimed }: RuleContext,
): (Waste & { original: Carried })[] {
  const originals = new Map<number, Carried>();
  const copies: (Waste & { original: Carried })[] = [];
  for (const item of large) {
    // Bytes decide, since a small block's tokens can include billed text that the trace does not record.
    const { layer, bytes, kind } = item.block;
    if (!LAYERS_OF_CONTENT.has(layer) || (bytes < LEAST_BYTES && kind !== 'media')) continue;
    const original = originals.get(outputKeyOf(item));
    // A copy that outlasts the original is the only one from then on.
    if (!original || finalCallOf(original) < finalCallOf(item)) originals.set(outputKeyOf(item), item);
    else if (!claimed.has(item)) copies.push({ ...pricer.price(thread, item), original });
  }
  return copies;
}
