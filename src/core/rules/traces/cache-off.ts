import { inOrderSent } from '../../analysis/cache/clock';
import { PrefixCache } from '../../analysis/cache/prefix-cache';
import { Layouts } from '../../analysis/cache/requests';
import type { CallFacts } from '../../analysis/facts';
import { cachedTokens } from '../../model/cache';
import { aboutTokens, plural } from '../../wording/quantities';
import { remember } from '../../basics/remember';
import { sum, sumUsd } from '../../basics/sums';
import { cacheRulesOf } from '../../providers/cache-rules';
import { inputCostUsd } from '../../providers/costs';
import { pointAtCall } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** A call as it would have gone with markers. */
interface Replayed {
  facts: CallFacts;
  thread: number;
  frontTokens: number;
  readTokens: number;
  savedUsd: number | null;
}

type Verdict = Pick<RuleFinding, 'severity' | 'title' | 'message' | 'tokens' | 'costUsd'>;

const ANTHROPIC_REMEDY =
  'Add "cache_control": {"type": "ephemeral"} to the last system block, and for a conversation also at the top level of the request.';
const OPENAI_REMEDY =
  'Add a prompt_cache_breakpoint after the part that stays the same, or leave prompt_cache_options.mode at its default.';

function asksForNothing(facts: CallFacts): boolean {
  const { cacheControl, model } = facts.call;
  const isUnmarked = cacheControl?.markers.length === 0 && !cacheControl.automatic;
  // A gateway may add markers of its own, which the bill then shows.
  return isUnmarked && cacheRulesOf(model)?.matching === 'breakpoints' && cachedTokens(facts.usage) === 0;
}

/** Requests without any marker, where markers after the system prompt and at the end would have paid. */
export const cacheOff: Rule = {
  id: 'cache-off',
  name: 'Caching is off',
  check({ threads, totals }) {
    const replayed = withMarkers(threads.map(({ calls }) => (calls.every(asksForNothing) ? calls : [])));
    const first = replayed.find(({ readTokens }) => readTokens > 0) ?? replayed[0];
    if (!first) return [];
    const rules = cacheRulesOf(first.facts.call.model);
    const isLoneRequest = totals.calls === 1 && first.frontTokens >= (rules?.leastTokens ?? 0);
    const verdict = isLoneRequest ? judgeRequest(first) : judgeRun(replayed);
    const remedy = rules?.isOptIn ? ANTHROPIC_REMEDY : OPENAI_REMEDY;
    return verdict ? [{ remedy, ...pointAtCall(first.thread, first.facts), ...verdict }] : [];
  },
};

function withMarkers(threads: CallFacts[][]): Replayed[] {
  const cache = new PrefixCache();
  const layouts = new Map<number, Layouts>();
  return inOrderSent(threads).map(({ facts, thread, timeMs }) => {
    const { front, end } = remember(layouts, thread, () => new Layouts()).of(facts);
    // A conversation of one call has nothing to gain from storing its question.
    const prefixes = threads[thread]?.length === 1 ? [front] : [front, end];
    const breakpoints = prefixes.map((prefix) => ({ prefix, ttl: null }));
    const use = cache.send({ model: facts.call.model, timeMs, thread, breakpoints });
    const { usage, rates } = facts;
    const savedUsd = rates && inputCostUsd(usage, rates) - inputCostUsd({ ...usage, ...use }, rates);
    return { facts, thread, frontTokens: front.tokens, readTokens: use?.cacheReadTokens ?? 0, savedUsd };
  });
}

function judgeRequest({ frontTokens: tokens }: Replayed): Verdict {
  const message = `This request has no cache marker, so its ${aboutTokens(tokens)} of tools and system prompt are paid in full each time.`;
  return { severity: 'info', title: 'Caching is off', message, tokens };
}

function judgeRun(replayed: Replayed[]): Verdict | undefined {
  const tokens = sum(replayed.map(({ readTokens }) => readTokens));
  const costUsd = sumUsd(replayed.map(({ savedUsd }) => savedUsd));
  if (tokens === 0 || (costUsd !== null && costUsd <= 0)) return undefined;
  return {
    severity: 'warning',
    title: `Caching is off: ${aboutTokens(tokens)} paid again`,
    message: `None of ${plural(replayed.length, 'request')} has a cache marker, so nothing is cached. With markers, ${aboutTokens(tokens)} would have been read from cache.`,
    tokens,
    costUsd,
  };
}
