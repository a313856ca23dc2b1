import type { Analysis, ThreadFacts } from '../../analysis/facts';
import { restatementOf } from '../../analysis/instructions/instruction';
import {
  outcomeOf,
  runInstructionsOf,
  whereaboutsAt,
  type RunInstruction,
} from '../../analysis/instructions/verdicts';
import { breachWords } from '../../wording/instructions';
import { plural, quote } from '../../wording/quantities';
import { callName } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** A guess at how many of the latest a reader acts on. `ctxprof instructions` and the Rules tab list all. */
const MOST_FINDINGS = 5;

export const brokenRule: Rule = {
  id: 'broken-rule',
  name: 'A rule was broken',
  check: (analysis) =>
    runInstructionsOf(analysis)
      .filter(({ verdict }) => verdict === 'broken')
      .slice(-MOST_FINDINGS)
      .flatMap((entry) => describe(analysis, entry)),
};

function describe(analysis: Analysis, { instruction, thread, breaches }: RunInstruction): RuleFinding[] {
  const [first] = breaches;
  if (!first) return [];
  const { block, action, threadIndex, callIndex } = first.breach;
  const whereabouts = whereaboutsAt(first);
  const facts = breachWords({ outcome: outcomeOf(analysis, block), whereabouts });
  const more = breaches.length > 1 ? ` ${plural(breaches.length - 1, 'later action')} broke it too.` : '';
  const canBeTold = thread.thread.parentId === null;
  const given = instruction.mentions[0]?.carried.block;
  return [
    {
      severity: 'warning',
      title: `Rule broken: ${quote(instruction.quote, 60)}`,
      message: `${quote(action, 120)}, at ${callName(analysis.threads[threadIndex] as ThreadFacts, callIndex)}, goes against ${quote(instruction.quote, 160)} ${facts}${more}`,
      remedy: `Check what it did. ${canBeTold ? 'Say the rule again, and if it' : 'If the rule'} must hold, have a permission rule or a hook enforce it.`,
      remedyKind: 'write',
      adjustment:
        canBeTold && whereabouts.place === 'compacted' && given?.kind === 'prompt'
          ? { restate: true }
          : undefined,
      file: block.source.file,
      line: block.source.line,
      at: { thread: threadIndex, call: callIndex },
      blockIds: given ? [block.id, given.id] : [block.id],
      restatement: canBeTold ? restatementOf(instruction) : undefined,
    },
  ];
}
