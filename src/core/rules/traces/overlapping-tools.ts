import { finalCallOf } from '../../analysis/activity/actions';
import { findToolOverlaps, OVERLAP_WORDS } from '../../analysis/activity/tool-overlap';
import { definitionsOf } from '../../analysis/activity/tool-use';
import { plural } from '../../wording/quantities';
import { lacksDefinitions, pointAt, someOf } from './evidence';
import type { Rule } from './rule';

/** A guess, far above what any model is given to choose from. */
const MOST_TOOLS = 500;

export const overlappingTools: Rule = {
  id: 'overlapping-tools',
  name: 'Confusion: tools that overlap',
  lacks: lacksDefinitions,
  check({ threads }) {
    const thread = threads.find((candidate) => definitionsOf(candidate).length > 1);
    if (!thread) return [];
    const lastCall = thread.calls.length - 1;
    const definitions = definitionsOf(thread)
      .filter((carried) => finalCallOf(carried) === lastCall)
      .slice(0, MOST_TOOLS);
    const overlaps = findToolOverlaps(
      definitions.map((carried) => ({
        carried,
        name: carried.block.toolName ?? '',
        description: carried.block.description ?? '',
      })),
    );
    const [first, ...others] = overlaps.flatMap(({ tool, other }) => [tool.carried, other.carried]);
    if (!first) return [];
    const pairs = overlaps.map(
      ({ tool, other, reason }) => `${tool.name} ${OVERLAP_WORDS[reason]} ${other.name}`,
    );
    return [
      {
        severity: 'info',
        title: `${plural(overlaps.length, 'pair')} of tools that overlap`,
        message: `Among the tools sent together, ${someOf(pairs)}.`,
        remedy: 'Keep one of each pair, or say in their descriptions when to use which.',
        remedyKind: 'select',
        ...pointAt(thread, [first, ...others], lastCall),
      },
    ];
  },
};
