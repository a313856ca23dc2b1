import type { CallFacts } from '../../analysis/facts';
import { groupBy } from '../../basics/group';
import type { Block } from '../../model/block';
import { plural } from '../../wording/quantities';
import { cacheRulesOf, lifetimeOf } from '../../providers/cache-rules';
import type { Rule } from './rule';

interface Fault {
  title: string;
  message: string;
  remedy: string;
  block: Block | undefined;
}

function faultOf({ call: { cacheControl, model, history } }: CallFacts): Fault | undefined {
  const rules = cacheRulesOf(model);
  // Only Anthropic is documented to refuse these.
  if (!cacheControl || !rules?.isOptIn) return undefined;
  const { markers, automatic } = cacheControl;
  const isEndMarked = markers.at(-1)?.block === history?.block;
  const count = markers.length + (automatic && !isEndMarked ? 1 : 0);
  if (count > rules.mostBreakpoints) {
    return {
      title: 'Too many cache markers',
      message: `The request has ${count} cache markers${automatic ? ', the top-level one included' : ''}, and Anthropic refuses more than ${rules.mostBreakpoints}.`,
      remedy: 'Remove the markers from earlier messages. A marker need not stay where it was.',
      block: markers.at(-1)?.block,
    };
  }
  const isLong = [...markers, ...(automatic ? [automatic] : [])].map(
    ({ ttl }) => lifetimeOf(rules, ttl)?.isLong,
  );
  const late = isLong.findIndex((long, index) => long && isLong[index - 1] === false);
  if (late < 0) return undefined;
  return {
    title: 'A 1-hour marker follows a 5-minute one',
    message: 'Anthropic requires every 1-hour cache marker to come before the 5-minute ones.',
    remedy: 'Give the earlier markers "ttl": "1h" too. The order is tools, system, messages.',
    block: markers[late]?.block,
  };
}

/** Markers that break Anthropic's rules, in requests that have no answer yet. */
export const cacheInvalidMarkers: Rule = {
  id: 'cache-invalid-markers',
  name: 'Invalid cache markers',
  check({ threads }) {
    const faults = threads.flatMap(({ calls, index: thread }) =>
      calls
        .filter(({ call }) => !call.usage)
        .flatMap((facts) => {
          const fault = faultOf(facts);
          return fault ? { ...fault, facts, at: { thread, call: facts.index } } : [];
        }),
    );
    return [...groupBy(faults, ({ title }) => title).values()].map(([first, ...others]) => {
      const { title, message, remedy, block, facts, at } = first;
      const { file, line } =
        block && block.source.line > facts.call.source.line ? block.source : facts.call.source;
      const more = others.length > 0 ? ` The same holds for ${plural(others.length, 'other request')}.` : '';
      return { severity: 'error', title, message: message + more, remedy, file, line, at };
    });
  },
};
