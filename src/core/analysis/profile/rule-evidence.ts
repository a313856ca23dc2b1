import { groupBy } from '../../basics/group';
import { remember } from '../../basics/remember';
import { sum } from '../../basics/sums';
import {
  DISTANCE_BANDS_TOKENS,
  type RuleEvidence,
  type RuleLevel,
  type RuleSituation,
} from '../../views/profile';
import type { Analysis, CallFacts, Instruction, ThreadFacts } from '../facts';
import { holdsAt } from '../instructions/instruction';
import { placesOf } from '../instructions/positions';
import { runInstructionOf } from '../instructions/verdicts';

// How often rules were broken, by where they stood. One check is one rule against one call that used a tool.

/** `fromTokens` names the band of the rule's distance from the end. It is null where the window lacks the rule. */
export type RuleTally = [
  fromTokens: number | null,
  situation: RuleSituation,
  checks: number,
  breaches: number,
];

// Guesses. Breaches are rare, and come in bursts within one run.
const LEAST_CHECKS_FOR_RATE = 100;
const LEAST_RUNS_FOR_RATE = 3;

/** A rule that is only partly checked is left out: it would show when it is broken, and never when it is kept. */
export function tallyRules(analysis: Analysis, isCounted: (call: CallFacts) => boolean): RuleTally[] {
  const tallies = new Map<string, RuleTally>();
  for (const thread of analysis.threads) {
    const rules = thread.instructions.filter(
      (rule) =>
        rule.meaning.isWhollyChecked &&
        rule.mentions.length > 0 &&
        runInstructionOf(analysis, rule).verdict !== 'unchecked',
    );
    for (const rule of rules) {
      const broken = new Set(rule.breaches.map(({ callIndex }) => callIndex));
      for (const { call, isCompacted } of checksOf(rule, thread)) {
        if (!isCounted(call)) continue;
        const fromTokens = distanceBandOf(rule, call);
        const situation = !isCompacted ? 'uncompacted' : fromTokens === null ? 'dropped' : 'carriedOver';
        const tally = remember(tallies, `${fromTokens} ${situation}`, (): RuleTally => [
          fromTokens,
          situation,
          0,
          0,
        ]);
        tally[2]++;
        tally[3] += Number(broken.has(call.index));
      }
    }
  }
  return [...tallies.values()];
}

function* checksOf(
  rule: Instruction,
  { calls }: ThreadFacts,
): Iterable<{ call: CallFacts; isCompacted: boolean }> {
  let isCompacted = false;
  for (let index = rule.givenAtCall; index < calls.length && holdsAt(rule, index); index++) {
    const call = calls[index] as CallFacts;
    isCompacted ||= index > rule.givenAtCall && call.isAfterCompaction;
    if (call.call.reply.some(({ tool }) => tool)) yield { call, isCompacted };
  }
}

function distanceBandOf(rule: Instruction, call: CallFacts): number | null {
  const nearest = placesOf(rule, call).at(-1);
  return nearest
    ? (DISTANCE_BANDS_TOKENS.findLast((from) => call.inputTokens - nearest.tokenOffset >= from) ?? 0)
    : null;
}

/** Takes the tallies of each run. */
export function ruleEvidenceOf(runs: RuleTally[][]): RuleEvidence {
  const tallies = runs.flatMap((own, run) => own.map((tally) => ({ tally, run })));
  const levelOf = (own: typeof tallies): RuleLevel => {
    const runCount = groupBy(own, ({ run }) => run).size;
    const checks = sum(own.map(({ tally }) => tally[2]));
    const hasEnoughData = checks >= LEAST_CHECKS_FOR_RATE && runCount >= LEAST_RUNS_FOR_RATE;
    return { runs: runCount, checks, breaches: sum(own.map(({ tally }) => tally[3])), hasEnoughData };
  };
  const situations: RuleSituation[] = ['uncompacted', 'carriedOver', 'dropped'];
  return {
    ...levelOf(tallies),
    byDistance: DISTANCE_BANDS_TOKENS.map((fromTokens) => ({
      fromTokens,
      ...levelOf(tallies.filter(({ tally }) => tally[0] === fromTokens)),
    })),
    byCompaction: situations.map((situation) => ({
      situation,
      ...levelOf(tallies.filter(({ tally }) => tally[1] === situation)),
    })),
  };
}
