import { groupBy } from '../../basics/group';
import { aboutTokens, formatUsd, plural, quote } from '../../wording/quantities';
import { callName, lacksResults } from './evidence';
import type { Rule } from './rule';
import { unclaimed, worthwhile } from './savings';

/** Claude Code warns of an MCP result at this size. */
const OVERSIZED_TOKENS = 10_000;
/** A guess at what a page of output needs. The saving is that of holding the result to this size. */
const ENOUGH_TOKENS = 4000;

export const oversizedResult: Rule = {
  id: 'oversized-result',
  name: 'An oversized tool result',
  lacks: lacksResults,
  check(analysis, context) {
    const wastes = unclaimed(
      context,
      // A block with more tokens than bytes was given billed text that the trace does not record.
      ({ block, tokens }) =>
        block.kind === 'toolResult' && tokens >= OVERSIZED_TOKENS && block.bytes >= tokens,
    ).map(({ thread, carried }) => context.pricer.price(thread, carried, carried.tokens - ENOUGH_TOKENS));
    return worthwhile(analysis, groupBy(wastes, ({ carried }) => carried.block.label).values()).map(
      ({ items, finding }) => {
        const [{ thread, carried, calls, fromCall, costUsd }] = items;
        const cost = costUsd === null ? '' : `, at a cost of ${formatUsd(carried.costUsd, 'estimated')}`;
        const others =
          items.length > 1 ? ` The same call was as large ${plural(items.length - 1, 'more time')}.` : '';
        const advice =
          carried.block.path === undefined
            ? 'Ask for less, or have the tool page its output.'
            : 'Search first, and read only the lines that matter.';
        return {
          ...finding,
          title: `Oversized result: ${quote(carried.block.label, 50)}`,
          message: `${quote(carried.block.label)} returned ${aboutTokens(carried.tokens)} at ${callName(thread, fromCall)}, which ${plural(calls, 'call')} carried${cost}.${others}`,
          remedy: `${advice} The saving is that of holding it to ${ENOUGH_TOKENS / 1000}k tokens.`,
          remedyKind: 'select',
        };
      },
    );
  },
};
