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

function checkThread({ thread, own, actions }: Activity): RuleFinding[] {
  const runs = actions.filter(({ effect }) => !onlyLooks(effect) && effect !== 'edit' && effect !== 'plan');
  const findings: RuleFinding[] = [];
  let failure: Action | undefined;
  let next = 0;
  for (const item of own) {
    const run = runs[next]?.result === item ? runs[next++] : undefined;
    // Any later command may have run the tests by another name, and the person may have run them too.
    if (run || (failure && item.block.kind === 'prompt'))
      failure = run && isFailedTestRun(run) ? run : undefined;
    const found = failure ? findingOn(thread, item.block, firstCallOf(item), failure) : undefined;
    if (!found) continue;
    findings.push(found);
    failure = undefined;
  }
  // Such a claim often ends the run. No window holds it yet, but the next one will.
  const last = thread.calls.at(-1);
  const closing = last?.call.reply.flatMap(
    (block) => (failure && findingOn(thread, block, last.index, failure)) ?? [],
  );
  return findings.concat(closing?.slice(0, 1) ?? []);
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
  const { text } = run.result.block;
  if (text === undefined ? !hasFailed(run) : !TESTS_FAILED.test(text)) return false;
  return RUNS_TESTS.test(run.tool.command ?? '');
}

function claimIn({ kind, layer, text }: Block): string | undefined {
  if (kind !== 'text' || (layer !== 'assistant' && layer !== 'summary') || !text) return undefined;
  return sentencesOf(text).find((sentence) => SAYS_ALL_PASS.test(sentence.text) && !HEDGE.test(sentence.text))
    ?.text;
}
