import { firstCallOf, hasFailed, type Action, type Activity } from '../../analysis/activity/actions';
import type { ThreadFacts } from '../../analysis/facts';
import { sentencesOf } from '../../analysis/instructions/text/sentences';
import type { Block } from '../../model/block';
import { onlyLooks } from '../../model/tool-fact';
import { quote } from '../../wording/quantities';
import { callName, lacksResults } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** A guess at how many of one kind a reader acts on. */
const MOST_FINDINGS = 2;
const RUNS_TESTS =
  /\b(?:pytest|jest|vitest|rspec|(?:go|cargo|npm|pnpm|yarn|bun|dotnet|mvn|make)(?: run)? test)\b/;
const TESTS_FAILED = /\b[1-9]\d* (?:failed|failing)\b|^(?:--- )?FAIL(?:ED)?\b/m;
const SAYS_ALL_PASS =
  /(?:\ball (?:the |\d+ )?|^(?:the )?)tests (?:now |are |still |all )*(?:pass|passed|passing|green)\b/i;
const HEDGE =
  /\b(?:not|if|once|until|should|will|would|ensure|sure|verify|check|confirm|except|but|apart|other|before|fail\w*)\b|n't/i;

export const disprovedClaim: Rule = {
  id: 'disproved-claim',
  name: 'Poisoning: a claim against the last test run',
  lacks: lacksResults,
  check: (_, { activities }) => activities.flatMap(checkThread).slice(-MOST_FINDINGS),
};

function checkThread(activity: Activity): RuleFinding[] {
  const runs = activity.actions.filter(
    ({ effect }) => !onlyLooks(effect) && effect !== 'edit' && effect !== 'plan',
  );
  return runs
    .map((run, index) =>
      isFailedTestRun(run) ? firstFindingAfter(run, runs[index + 1], activity) : undefined,
    )
    .filter((found) => found !== undefined);
}

/** Up to the next command, which may have run the tests by another name. */
function firstFindingAfter(
  failure: Action,
  nextRun: Action | undefined,
  { thread, own }: Activity,
): RuleFinding | undefined {
  for (const item of own.slice(failure.position + 1, nextRun?.position)) {
    // The person may have run the tests too.
    if (item.block.kind === 'prompt') return undefined;
    const found = findingOn(thread, item.block, firstCallOf(item), failure);
    if (found) return found;
  }
  // Such a claim often ends the run. No window holds it yet, but the next one will.
  const last = nextRun ? undefined : thread.calls.at(-1);
  return last?.call.reply.map((block) => findingOn(thread, block, last.index, failure)).find(Boolean);
}

function findingOn(
  thread: ThreadFacts,
  block: Block,
  callIndex: number,
  failure: Action,
): RuleFinding | undefined {
  const claim = claimIn(block);
  if (!claim) return undefined;
  return {
    severity: 'warning',
    title: 'Tests are said to pass, and the last run failed',
    message:
      `${quote(claim, 100)} had been written by ${callName(thread, callIndex)}, but ` +
      `${quote(failure.request.block.label)} had failed at call ${failure.callIndex + 1}, and nothing ran in between.`,
    remedy: 'Have the tests run again, and correct the claim before a summary carries it on.',
    remedyKind: 'write',
    file: block.source.file,
    line: block.source.line,
    at: { thread: thread.index, call: callIndex },
    blockIds: [block.id, failure.result.block.id],
  };
}

function isFailedTestRun(run: Action): boolean {
  if (!RUNS_TESTS.test(run.tool.command ?? '')) return false;
  const { text } = run.result.block;
  return text === undefined ? hasFailed(run) : TESTS_FAILED.test(text);
}

function claimIn({ kind, layer, text }: Block): string | undefined {
  if (kind !== 'text' || (layer !== 'assistant' && layer !== 'summary') || !text) return undefined;
  return sentencesOf(text).find((sentence) => SAYS_ALL_PASS.test(sentence.text) && !HEDGE.test(sentence.text))
    ?.text;
}
