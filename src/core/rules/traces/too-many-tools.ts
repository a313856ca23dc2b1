import type { CallFacts, Carried, ThreadFacts } from '../../analysis/facts';
import { TOO_MANY_TOOLS } from '../../analysis/activity/tool-overlap';
import { toolsCalledIn } from '../../analysis/activity/tool-use';
import { windowOf } from '../../analysis/window';
import { aboutTokens } from '../../wording/quantities';
import { tokensIn } from '../../basics/sums';
import { callName, lacksDefinitions, pointAt } from './evidence';
import type { Rule } from './rule';

const isDefinition = ({ block }: Carried): boolean => block.kind === 'toolDefinition';

export const tooManyTools: Rule = {
  id: 'too-many-tools',
  name: 'Confusion: many tools at once',
  lacks: lacksDefinitions,
  check({ threads }) {
    const [peak] = threads.flatMap(peakOf).sort((a, b) => b.count - a.count);
    if (!peak) return [];
    const { thread, call, count } = peak;
    const tools = windowOf(call).flatMap(({ carried }) => (carried && isDefinition(carried) ? carried : []));
    const called = toolsCalledIn(thread);
    const usedCount = tools.filter(({ block }) => called.has(block.toolName ?? '')).length;
    return [
      {
        severity: 'warning',
        title: `Too many tools to choose from: ${count}`,
        message: `At ${callName(thread, call.index)} the window held ${count} tool definitions, ${aboutTokens(tokensIn(tools))}. The run called ${usedCount} of them.`,
        remedy:
          'Load tools by task, or defer the rare ones. The limit is a heuristic: Anthropic says that the choice of tool worsens beyond 30 to 50.',
        remedyKind: 'select',
        ...pointAt(thread, tools as [Carried], call.index),
      },
    ];
  },
};

function peakOf(thread: ThreadFacts): { thread: ThreadFacts; call: CallFacts; count: number }[] {
  let count = 0;
  let peak: { thread: ThreadFacts; call: CallFacts; count: number } | undefined;
  for (const call of thread.calls) {
    count += call.entered.filter(isDefinition).length - call.left.filter(isDefinition).length;
    if (count > (peak?.count ?? TOO_MANY_TOOLS)) peak = { thread, call, count };
  }
  return peak ? [peak] : [];
}
