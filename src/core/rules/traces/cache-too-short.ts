import { Layouts } from '../../analysis/cache/requests';
import type { CallFacts, ThreadFacts } from '../../analysis/facts';
import { largestBy } from '../../basics/sums';
import { cachedTokens } from '../../model/cache';
import { aboutTokens, plural } from '../../wording/quantities';
import { cacheRulesOf } from '../../providers/cache-rules';
import type { Rule } from './rule';

/** A guess at the estimator's error: without a bill, a prefix this near the minimum could be on either side of it. */
const SURE_SHARE = 0.9;

/** Only a marker that someone wrote shows that they expected caching. */
function isMarkedAndUncached(facts: CallFacts): boolean {
  const { cacheControl, model } = facts.call;
  const rules = cacheRulesOf(model);
  const asks =
    cacheControl && (cacheControl.markers.length > 0 || (rules?.isOptIn && cacheControl.automatic));
  return Boolean(asks) && rules?.matching === 'breakpoints' && cachedTokens(facts.usage) === 0;
}

function shortfallOf({
  calls,
  index,
}: ThreadFacts): { facts: CallFacts; thread: number; tokens: number; leastTokens: number }[] {
  const facts = calls.at(-1);
  if (!facts || !calls.every(isMarkedAndUncached)) return [];
  const tokens = new Layouts().of(facts).breakpoints.at(-1)?.prefix.tokens;
  const leastTokens = cacheRulesOf(facts.call.model)?.leastTokens ?? 0;
  return tokens !== undefined && tokens < leastTokens ? [{ facts, thread: index, tokens, leastTokens }] : [];
}

/** Conversations whose markers never reach the model's minimum. The provider ignores them without a word. */
export const cacheTooShort: Rule = {
  id: 'cache-too-short',
  name: 'Prefix too short to cache',
  check({ threads }) {
    const short = threads.flatMap(shortfallOf);
    if (short.length === 0) return [];
    const { facts, thread, tokens, leastTokens } = largestBy(short, (each) => each.tokens);
    const { call } = facts;
    const isSure = facts.cacheBasis === 'billed' || tokens < leastTokens * SURE_SHARE;
    const { file, line } = call.cacheControl?.markers.at(-1)?.block.source ?? call.source;
    const others =
      short.length > 1 ? ` The same holds for ${plural(short.length - 1, 'other conversation')}.` : '';
    return [
      {
        // Where the whole window is under the minimum, no marker would help and little is at stake.
        severity: isSure && facts.inputTokens >= leastTokens ? 'warning' : 'info',
        title: `The marked prefix ${isSure ? 'is' : 'may be'} too short to cache`,
        message: `The last cache marker ends a prefix of ${aboutTokens(tokens)}, and ${call.model} caches nothing under ${leastTokens}.${others}`,
        remedy:
          'Move the marker after more of the text that stays the same. A prompt this short may not be worth caching.',
        file,
        line,
        at: { thread, call: facts.index },
        tokens,
      },
    ];
  },
};
