import { countOpenSteps } from '../../agents/tools';
import { firstCallOf, type Activity } from '../../analysis/activity/actions';
import { offsetIn, slotAtCall } from '../../analysis/window';
import type { Block } from '../../model/block';
import { aboutTokens, plural, quote } from '../../wording/quantities';
import type { PositionSettings } from '../../model/settings';
import { pointAt } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** A guess: one step of a plan seldom takes more calls. */
const LEAST_CALLS_SINCE = 15;
const NOTES_FILE = /(?:^|[\\/])(?:todo|plan|notes|progress|scratchpad)\.(?:md|txt)$/i;

export const stalePlan: Rule = {
  id: 'stale-plan',
  name: 'A plan that is no longer recited',
  check({ settings }, { activities }) {
    return activities
      .filter(({ thread }) => thread.thread.parentId === null)
      .flatMap((activity) => checkThread(activity, settings.position));
  },
};

function checkThread(
  { thread, own, actions }: Activity,
  { farFromEndTokens }: PositionSettings,
): RuleFinding[] {
  const last = thread.calls.at(-1);
  const plan = own.findLast(({ block }) => isPlan(block));
  const openSteps = countOpenSteps(plan?.block.text ?? '');
  if (!last || !plan || openSteps === 0) return [];
  // A plan that came with the first call was another agent's, and one that was since updated step by step may be done.
  const lastUpdateCall = actions.findLast(({ effect }) => effect === 'plan')?.callIndex ?? 0;
  if (firstCallOf(plan) < Math.max(1, lastUpdateCall)) return [];
  const callsSince = last.index - firstCallOf(plan);
  const slot = slotAtCall(plan, last.index);
  const distanceTokens = slot ? last.inputTokens - offsetIn(last, slot) : Infinity;
  if (callsSince < LEAST_CALLS_SINCE || distanceTokens < farFromEndTokens) return [];
  return [
    {
      severity: 'info',
      title: `The plan was last seen ${plural(callsSince, 'call')} ago`,
      message:
        `${quote(plan.block.label)} at call ${firstCallOf(plan) + 1} has ${plural(openSteps, 'open step')}, and nothing has recited or updated it since. ` +
        (slot ? `It now lies ${aboutTokens(distanceTokens)} from the end.` : 'It has left the window.'),
      remedy:
        'If the plan still holds, have the agent write it out again. That puts its goals back at the end of the window.',
      remedyKind: 'write',
      ...pointAt(thread, [plan], slot ? last.index : undefined),
    },
  ];
}

function isPlan({ kind, layer, path, text }: Block): boolean {
  // A reminder of an empty list is no plan, and a result only confirms the write before it.
  if (kind === 'plan') return text !== '';
  return path !== undefined && layer !== 'toolResults' && NOTES_FILE.test(path);
}
