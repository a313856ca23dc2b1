import { groupBy } from '../../basics/group';
import { serverOf, withoutServer } from '../../agents/tools';
import { definitionsOf, toolsCalledIn } from '../../analysis/activity/tool-use';
import type { Waste } from '../../analysis/cost/waste';
import { aboutTokens, plural } from '../../wording/quantities';
import { sum } from '../../basics/sums';
import { lacksDefinitions, LEAST_CALLS_FOR_USE, someOf } from './evidence';
import type { Rule, RuleFinding } from './rule';
import { worthwhile, type Saving } from './savings';

const nameOf = ({ carried }: Waste): string => carried.block.toolName ?? carried.block.label;

export const unusedTools: Rule = {
  id: 'unused-tools',
  name: 'Confusion: tools that were never called',
  lacks: lacksDefinitions,
  check(analysis, { pricer }) {
    const called = new Set(analysis.threads.flatMap((thread) => [...toolsCalledIn(thread)]));
    const unused = analysis.threads
      .filter(({ calls }) => calls.length >= LEAST_CALLS_FOR_USE)
      .flatMap((thread) =>
        definitionsOf(thread)
          .filter(({ block }) => !called.has(block.toolName ?? ''))
          .map((carried) => pricer.price(thread, carried)),
      );
    const calledServers = new Set(Array.from(called, serverOf));
    return worthwhile(analysis, groupBy(unused, (waste) => serverOf(nameOf(waste))).values()).map((saving) =>
      describe(saving, calledServers),
    );
  },
};

function describe({ items, finding }: Saving<Waste>, calledServers: Set<string | undefined>): RuleFinding {
  const server = serverOf(nameOf(items[0]));
  // Threads, and edits of a definition, carry the same tool several times.
  const byName = [...groupBy(items, nameOf)];
  const tokens = sum(byName.map(([, [largest]]) => largest.tokens));
  const names = byName.map(([name]) => withoutServer(name));
  const isIdleServer = server !== undefined && !calledServers.has(server);
  const tools = `${plural(names.length, 'tool')}${server ? ` of the server ${server}` : ''}`;
  return {
    ...finding,
    // One run says little about an agent's own tools: the next may need them.
    severity: server ? finding.severity : 'info',
    tokens,
    title: `${tools} never called`,
    message: `${tools} (${someOf(names)}) took ${aboutTokens(tokens)} in each of up to ${plural(items[0].calls, 'call')}, and the run never called ${names.length > 1 ? 'them' : 'it'}.`,
    remedy: isIdleServer
      ? 'Turn the server off for this kind of work, or defer its tools so that they load on demand.'
      : 'If other runs do without them too, leave them out, or defer them so that they load on demand.',
    remedyKind: 'select',
    adjustment: isIdleServer ? { dropServers: [server] } : undefined,
  };
}
