import { hasFailed } from '../../analysis/activity/actions';
import type { ThreadFacts } from '../../analysis/facts';
import { findLoops, type Loop } from '../../analysis/activity/loops';
import { quote } from '../../wording/quantities';
import { sumUsd, tokensIn } from '../../basics/sums';
import { callName, fillAt, lacksResults, pointAt, someOf } from './evidence';
import type { Rule, RuleContext, RuleFinding } from './rule';

/** A guess at how many of one kind a reader acts on. */
const MOST_FINDINGS = 3;

export const repeatedCall: Rule = {
  id: 'repeated-call',
  name: 'Distraction: a loop of calls',
  lacks: lacksResults,
  check(_, context) {
    return context.activities
      .flatMap(({ thread, actions }) => findLoops(actions).map((loop) => ({ thread, loop })))
      .sort((a, b) => b.loop.repeats.length - a.loop.repeats.length)
      .slice(0, MOST_FINDINGS)
      .map(({ thread, loop }) => describe(thread, loop, context));
  },
};

function describe(
  thread: ThreadFacts,
  { steps, rounds, repeats }: Loop,
  { pricer, claimed }: RuleContext,
): RuleFinding {
  const [first] = steps;
  const last = repeats.at(-1) ?? first;
  const claims = repeats
    .flatMap(({ request, result }) => [request, result])
    .filter((item) => !claimed.has(item));
  const wastes = claims.map((item) => pricer.price(thread, item));
  const labels = someOf(steps.map(({ request }) => quote(request.block.label, 60)));
  const outcome = steps.length > 1 ? 'results' : hasFailed(first) ? 'error' : 'result';
  return {
    severity: 'warning',
    title:
      steps.length > 1
        ? `A cycle of ${steps.length} calls ran ${rounds} times`
        : `Same ${outcome} ${rounds} times: ${quote(first.request.block.label, 50)}`,
    message:
      `${labels} gave the same ${outcome} ${rounds} times, from ${callName(thread, first.callIndex)} to call ` +
      `${last.callIndex + 1}. The window then held ${fillAt(thread, last.callIndex)}.`,
    remedy: 'Stop the loop: sum up what was tried and why it failed, and go on from that summary alone.',
    remedyKind: 'compress',
    ...pointAt(thread, [last.result, first.result, ...claims.filter((item) => item !== last.result)]),
    tokens: tokensIn(wastes),
    costUsd: sumUsd(wastes.map(({ costUsd }) => costUsd)),
    claims,
  };
}
