import {
  DISTANCE_BANDS_TOKENS,
  type RuleEvidence,
  type RuleLevel,
  type RuleSituation,
} from '../views/profile';
import { LENS_DAYS, type FileRule } from '../views/profile-view';
import { bandWords } from './profile';
import { plural, withCommas } from './quantities';

export const RULES_CAVEAT =
  'One check is one rule against one call that used a tool. Only rules that an action can be held against count. Long runs differ from short ones in more than distance, so a higher rate is no proof of a cause.';

const SITUATIONS: Record<RuleSituation, string> = {
  uncompacted: 'With no compaction since it was given',
  carriedOver: 'After a compaction, still in the window',
  dropped: 'After a compaction, not seen in the window',
};

/** By distance, and then the same checks by compaction. */
export function ruleLevelsOf({ byDistance, byCompaction }: RuleEvidence): (RuleLevel & { label: string })[] {
  return [
    ...byDistance.map((level) => ({
      ...level,
      label: `${bandWords(level.fromTokens, DISTANCE_BANDS_TOKENS)} from the end`,
    })),
    ...byCompaction.map((level) => ({ ...level, label: SITUATIONS[level.situation] })),
  ];
}

/** With a decimal, since most rates are below one percent. */
export function breachRateWords({ checks, breaches, hasEnoughData }: RuleLevel): string {
  if (!hasEnoughData) return 'too little data';
  const percent = (100 * breaches) / checks;
  return percent > 0 && percent < 0.05 ? '<0.1%' : `${percent.toFixed(1)}%`;
}

export function ruleVerdict(evidence: RuleEvidence): string {
  const { runs, checks, breaches, hasEnoughData } = evidence;
  if (checks === 0) return 'Too little data: no run had a rule that can be checked.';
  const counts = `Broken in ${withCommas(breaches)} of ${plural(checks, 'check')}, in ${plural(runs, 'run')} with checkable rules`;
  return hasEnoughData
    ? `${counts} (${breachRateWords(evidence)}).`
    : `${counts}: too little data for a rate.`;
}

export function ruleLensWords({ keptRuns, brokenRuns }: FileRule): string {
  return `Kept in ${plural(keptRuns, 'run')} · broken in ${brokenRuns} · ${LENS_DAYS} days`;
}
