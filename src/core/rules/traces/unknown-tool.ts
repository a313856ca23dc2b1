import { groupBy } from '../../basics/group';
import { plural, quote } from '../../wording/quantities';
import { callName, lacksResults, pointAt } from './evidence';
import type { Rule } from './rule';

/** A guess at how many of one kind a reader acts on. */
const MOST_FINDINGS = 3;

export const unknownTool: Rule = {
  id: 'unknown-tool',
  name: 'Confusion: a call to a tool that does not exist',
  lacks: lacksResults,
  check(_, { activities }) {
    const calls = activities.flatMap(({ thread, actions }) =>
      actions.filter(({ outcome }) => outcome === 'noSuchTool').map((action) => ({ thread, ...action })),
    );
    return [...groupBy(calls, ({ request }) => request.block.toolName ?? '')]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MOST_FINDINGS)
      .map(([name, [first, ...others]]) => ({
        severity: 'warning',
        title: `No tool named ${quote(name, 50)}`,
        message:
          `The model made ${plural(others.length + 1, 'call')} to ${quote(name)}, the first before ${callName(first.thread, first.callIndex)}, ` +
          `and was told ${quote(first.result.block.text?.replace(/<\/?\w+>/g, '') ?? '', 100)}.`,
        remedy: 'Supply the tool, or take its name out of the prompts and examples that suggest it.',
        remedyKind: 'select',
        ...pointAt(first.thread, [first.request, first.result, ...others.map(({ request }) => request)]),
      }));
  },
};
