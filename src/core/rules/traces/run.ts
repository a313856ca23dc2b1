import { activitiesOf } from '../../analysis/activity/actions';
import { derived } from '../../analysis/derived';
import type { Analysis, Carried } from '../../analysis/facts';
import { WastePricer } from '../../analysis/cost/waste';
import type { Block, ReadTexts } from '../../model/block';
import type { Finding, InapplicableRule, Severity } from '../../model/finding';
import type { Settings } from '../../model/settings';
import { isOn, runRules, type Labelled } from '../runner';
import { RULES } from '.';
import { withAdvice } from './advice';
import type { Rule, RuleContext, RuleFinding } from './rule';

/** A guess at how many a person reads. */
const MOST_WARNINGS = 12;
const SEVERITY_RANK: Record<Severity, number> = { error: 0, warning: 1, info: 2 };

/** The findings of all rules that are on, the most valuable first. */
export async function runTraceRules(
  analysis: Analysis,
  textsOf: ReadTexts,
  measureText: RuleContext['measureText'],
): Promise<Finding[]> {
  const claimed = new Set<Carried>();
  const activities = derived(analysis, activitiesOf);
  const context = {
    activities,
    pricer: new WastePricer(),
    claimed,
    textsOf: remembering(textsOf),
    measureText,
  };
  const restatements = new Set<string>();
  const keep = ({ claims = [], ...finding }: Labelled<RuleFinding>): Finding[] => {
    // An instruction that was buried and then lost needs saying again only once.
    if (finding.restatement && restatements.has(finding.restatement)) return [];
    if (finding.restatement) restatements.add(finding.restatement);
    for (const carried of claims) claimed.add(carried);
    return [withAdvice(finding, analysis)];
  };
  const findings = await runRules<Rule, RuleFinding, Finding>(rulesInUse(analysis), {
    check: (rule) => (rule.lacks?.(analysis) ? [] : rule.check(analysis, context)),
    failed: (rule, cause) => [failureOf(rule, cause, analysis.trace.file)],
    choicesAt: () => analysis.settings.rules,
    finish: (found) => found.flatMap(keep),
  });
  return rank(findings, analysis.settings);
}

/** Past a dozen, warnings become notes. A severity that the user chose stands. */
function rank(findings: Finding[], { rules }: Settings): Finding[] {
  const warnings = findings.filter(({ severity, rule }) => severity === 'warning' && !rules[rule]);
  for (const finding of warnings.sort(byValue).slice(MOST_WARNINGS)) finding.severity = 'info';
  return findings.sort((a, b) => SEVERITY_RANK[a.severity] - SEVERITY_RANK[b.severity] || byValue(a, b));
}

function byValue(a: Finding, b: Finding): number {
  // A broken rule has no price, and matters more than any saving.
  const isBreach = ({ rule }: Finding): number => Number(rule === 'broken-rule');
  return (
    isBreach(b) - isBreach(a) || (b.costUsd ?? 0) - (a.costUsd ?? 0) || (b.tokens ?? 0) - (a.tokens ?? 0)
  );
}

export function inapplicableRules(analysis: Analysis): InapplicableRule[] {
  return rulesInUse(analysis).flatMap(({ id, lacks }) => {
    const reason = lacks?.(analysis);
    return reason ? { rule: id, reason } : [];
  });
}

function rulesInUse({ settings }: Analysis): Rule[] {
  return RULES.filter((rule) => isOn(rule, settings.rules));
}

/** A rule can fail where the file has gone since it was read. */
function failureOf({ id }: Rule, cause: string, file: string): RuleFinding {
  return {
    severity: 'info',
    title: `The rule ${id} could not run`,
    message: `It stopped with: ${cause}`,
    remedy: 'Open the trace again. The other findings still hold.',
    file,
    line: 1,
  };
}

function remembering(textsOf: ReadTexts): ReadTexts {
  const known = new Map<Block, string>();
  return async (blocks) => {
    for (const [block, text] of await textsOf(blocks.filter((block) => !known.has(block))))
      known.set(block, text);
    return known;
  };
}
