import { inOrderSent } from '../analysis/cache/clock';
import { PrefixCache } from '../analysis/cache/prefix-cache';
import { Layouts } from '../analysis/cache/requests';
import { reportedTokens } from '../analysis/cache/stored';
import type { CallFacts } from '../analysis/facts';
import { formatTokens, plural } from '../model/display';
import { remember } from '../model/remember';
import { sumUsd } from '../model/sums';
import { cacheRulesOf } from '../providers/cache-rules';
import { inputCostUsd } from '../providers/catalogue';
import type { Rule } from './rule';

function asksForNothing(facts: CallFacts): boolean {
  const { cacheControl, model } = facts.call;
  const isUnmarked = cacheControl?.markers.length === 0 && !cacheControl.automatic;
  // A gateway may add markers of its own, which the bill then shows.
  return isUnmarked && cacheRulesOf(model)?.matching === 'breakpoints' && reportedTokens(facts) === 0;
}

/** Requests without any marker, where markers after the system prompt and at the end would have paid. */
export const cacheOff: Rule = {
  id: 'cache-off',
  name: 'Caching is off',
  check({ threads, totals }) {
    const unmarked = threads.map(({ calls }) => (calls.every(asksForNothing) ? calls : []));
    const cache = new PrefixCache();
    const layouts = new Map<number, Layouts>();
    const replayed = inOrderSent(unmarked).map(({ facts, thread, timeMs }) => {
      const { front, end } = remember(layouts, thread, () => new Layouts()).of(facts);
      // A conversation of one call has nothing to gain from storing its question.
      const prefixes = unmarked[thread]?.length === 1 ? [front] : [front, end];
      const breakpoints = prefixes.map((prefix) => ({ prefix, ttl: null }));
      const use = cache.send({ model: facts.call.model, timeMs, thread, breakpoints });
      const { usage, rates } = facts;
      const savedUsd = rates && inputCostUsd(usage, rates) - inputCostUsd({ ...usage, ...use }, rates);
      return { facts, thread, front, readTokens: use?.cacheReadTokens ?? 0, savedUsd };
    });
    const first = replayed.find(({ readTokens }) => readTokens > 0) ?? replayed[0];
    if (!first) return [];
    const { facts, thread, front } = first;
    const rules = cacheRulesOf(facts.call.model);
    const found = {
      remedy: rules?.isOptIn
        ? 'Add "cache_control": {"type": "ephemeral"} to the last system block, and for a conversation also at the top level of the request.'
        : 'Add a prompt_cache_breakpoint after the part that stays the same, or leave prompt_cache_options.mode at its default.',
      file: facts.call.source.file,
      line: facts.call.source.line,
      at: { thread, call: facts.index },
    };
    if (totals.calls === 1 && front.tokens >= (rules?.leastTokens ?? 0)) {
      const size = formatTokens(front.tokens, 'estimated');
      const message = `This request has no cache marker, so its ${size} tokens of tools and system prompt are paid in full each time.`;
      return [{ ...found, severity: 'info', title: 'Caching is off', message, tokens: front.tokens }];
    }
    const tokens = replayed.reduce((total, { readTokens }) => total + readTokens, 0);
    const costUsd = sumUsd(replayed.map(({ savedUsd }) => savedUsd));
    if (tokens === 0 || (costUsd !== null && costUsd <= 0)) return [];
    const size = formatTokens(tokens, 'estimated');
    const message = `None of ${plural(replayed.length, 'request')} has a cache marker, so nothing is cached. With markers, ${size} tokens would have been read from cache.`;
    return [
      {
        ...found,
        severity: 'warning',
        title: `Caching is off: ${size} tokens paid again`,
        message,
        tokens,
        costUsd,
      },
    ];
  },
};
