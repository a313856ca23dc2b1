import { aboutTokens, formatShare, quote } from '../../wording/quantities';
import { bodyOf } from '../../model/block';
import { traitsOf } from '../../providers/models';
import { lacksResults } from './evidence';
import type { Rule } from './rule';
import { unclaimed, withTexts, worthwhile } from './savings';

/** Guesses at the size, and the share of white space, from which a change of the tool pays. */
const LEAST_TOKENS = 500;
const LEAST_SAVED_SHARE = 0.15;
const INDENTED_JSON = /^\s*[[{]\s*\n[ \t]+["[{]/;
/** A string, which stays as it is, or the white space between two tokens. */
const STRING_OR_SPACE = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)|\s+/g;

export const looseJson: Rule = {
  id: 'loose-json',
  name: 'JSON that could be compact',
  lacks: lacksResults,
  async check(analysis, context) {
    // A file must be shown as it is, or an edit to it would not match.
    const candidates = unclaimed(
      context,
      ({ block, tokens }) =>
        tokens >= LEAST_TOKENS && block.kind === 'toolResult' && block.path === undefined,
    );
    const { measureText } = context;
    const loose = (await withTexts(context, candidates)).flatMap(({ thread, carried, text }) => {
      const output = bodyOf(carried.block, text);
      if (!INDENTED_JSON.test(output)) return [];
      const { vocabulary } = traitsOf(thread.calls[0]?.call.model ?? '');
      const spaceTokens =
        measureText(output)[vocabulary] - measureText(output.replace(STRING_OR_SPACE, '$1'))[vocabulary];
      const share = spaceTokens / carried.block.size[vocabulary];
      return share < LEAST_SAVED_SHARE
        ? []
        : { ...context.pricer.price(thread, carried, Math.round(carried.tokens * share)), share };
    });
    return worthwhile(analysis, [loose]).map(({ items, tokens, finding }) => {
      const [{ carried, share }] = items;
      const others =
        items.length > 1 ? ` In ${items.length} such results, white space takes ${aboutTokens(tokens)}.` : '';
      return {
        ...finding,
        title: `Needlessly indented JSON: ${quote(carried.block.label, 50)}`,
        message: `${quote(carried.block.label)} returned ${aboutTokens(carried.tokens)} of indented JSON, of which ${formatShare(share, 'estimated')} is white space.${others}`,
        remedy: 'Return it without indentation (jq -c), and with only the fields that the task needs.',
        remedyKind: 'compress',
      };
    });
  },
};
