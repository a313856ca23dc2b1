import { filterLog } from '../../analysis/activity/log-filter';
import { aboutTokens, plural, quote } from '../../wording/quantities';
import { bodyOf } from '../../model/block';
import { sum } from '../../basics/sums';
import { lacksResults } from './evidence';
import type { Rule } from './rule';
import { unclaimed, withTexts, worthwhile } from './savings';

/** Guesses: a filter is worth adding when it halves an output of a screen or more. */
const LEAST_TOKENS = 800;
const MOST_KEPT_SHARE = 0.5;

export const noisyLog: Rule = {
  id: 'noisy-log',
  name: 'A log that could be filtered',
  lacks: lacksResults,
  async check(analysis, context) {
    const candidates = unclaimed(
      context,
      ({ block, tokens }) =>
        tokens >= LEAST_TOKENS && (block.layer === 'toolResults' || block.path?.endsWith('.log') === true),
    );
    const logs = (await withTexts(context, candidates)).flatMap(({ thread, carried, text }) => {
      const log = filterLog(bodyOf(carried.block, text));
      if (!log || log.keptShare > MOST_KEPT_SHARE) return [];
      return {
        ...context.pricer.price(thread, carried, Math.round(carried.tokens * (1 - log.keptShare))),
        log,
      };
    });
    return worthwhile(analysis, [logs]).map(({ items, tokens, finding }) => {
      const [{ carried, log, calls, tokens: savedTokens }] = items;
      const wholeTokens = sum(items.map((item) => item.carried.tokens));
      const others =
        items.length > 1
          ? ` Of ${aboutTokens(wholeTokens)} in ${items.length} such logs, it would leave ${aboutTokens(wholeTokens - tokens)}.`
          : '';
      return {
        ...finding,
        title: `Log carried for ${plural(calls, 'call')}: ${quote(carried.block.label, 50)}`,
        message:
          `${quote(carried.block.label)} printed ${log.lines} lines, ${aboutTokens(carried.tokens)}. A filter for failures, with the lines around ` +
          `them and the closing lines, would leave ${log.keptLines} lines, ${aboutTokens(carried.tokens - savedTokens)}.${others}`,
        remedy: 'Use a quiet flag or pipe the output through a filter, and keep the whole log in a file.',
        remedyKind: 'compress',
      };
    });
  },
};
