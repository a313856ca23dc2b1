import { activitiesOf } from '../../analysis/activity/actions';
import type { Analysis, Carried } from '../../analysis/facts';
import { WastePricer } from '../../analysis/cost/waste';
import type { Block, ReadTexts } from '../../model/block';
import type { Finding, InapplicableRule, Severity } from '../../model/finding';
import type { Settings } from '../../model/settings';
import { RULES } from '.';
import type { Rule, RuleContext, RuleFinding } from './rule';

const MOST_WARNINGS = 12;
const SEVERITY_RANK: Record<Severity, number> = { error: 0, warning: 1, info: 2 };

/** The findings of all rules that are on, the most valuable first. */
export async function runRules(
  analysis: Analysis,
  textsOf: ReadTexts,
  measureText: RuleContext['measureText'],
): Promise<Finding[]> {
  const claimed = new Set<Carried>();
  const activities = activitiesOf(analysis);
  const context = {
    activities,
    pricer: new WastePricer(),
    claimed,
    textsOf: remembering(textsOf),
    measureText,
  };
  const findings: Finding[] = [];
  for (const rule of rulesInUse(analysis)) {
    if (rule.lacks?.(analysis)) continue;
    const chosen = analysis.settings.rules[rule.id] as Severity | undefined;
    for (const { claims = [], ...found } of await checkSafely(rule, analysis, context)) {
      // An instruction that was buried and then lost needs saying again only once.
      if (found.restatement && findings.some(({ restatement }) => restatement === found.restatement))
        continue;
      for (const carried of claims) claimed.add(carried);
      findings.push({ rule: rule.id, name: rule.name, ...found, severity: chosen ?? found.severity });
    }
  }
  return rank(findings, analysis.settings);
}

/** Past a dozen, warnings become notes. A severity that the user chose stands. */
function rank(findings: Finding[], { rules }: Settings): Finding[] {
  const warnings = findings.filter(({ severity, rule }) => severity === 'warning' && !rules[rule]);
  for (const finding of warnings.sort(byValue).slice(MOST_WARNINGS)) finding.severity = 'info';
  return findings.sort((a, b) => SEVERITY_RANK[a.severity] - SEVERITY_RANK[b.severity] || byValue(a, b));
}

function byValue(a: Finding, b: Finding): number {
  return (b.costUsd ?? 0) - (a.costUsd ?? 0) || (b.tokens ?? 0) - (a.tokens ?? 0);
}

export function inapplicableRules(analysis: Analysis): InapplicableRule[] {
  return rulesInUse(analysis).flatMap(({ id, lacks }) => {
    const reason = lacks?.(analysis);
    return reason ? { rule: id, reason } : [];
  });
}

function rulesInUse({ settings }: Analysis): Rule[] {
  return RULES.filter(({ id, isOffByDefault }) =>
    settings.rules[id] ? settings.rules[id] !== 'off' : !isOffByDefault,
  );
}

/** One rule's failure, as when the file has gone, is reported and costs no other finding. */
async function checkSafely(rule: Rule, analysis: Analysis, context: RuleContext): Promise<RuleFinding[]> {
  try {
    return await rule.check(analysis, context);
  } catch (error) {
    return [
      {
        severity: 'info',
        title: `The rule ${rule.id} could not run`,
        message: `It stopped with: ${error instanceof Error ? error.message : String(error)}`,
        remedy: 'Open the trace again. The other findings still hold.',
        file: analysis.trace.file,
        line: 1,
      },
    ];
  }
}

function remembering(textsOf: ReadTexts): ReadTexts {
  const known = new Map<Block, string>();
  return async (blocks) => {
    for (const [block, text] of await textsOf(blocks.filter((block) => !known.has(block))))
      known.set(block, text);
    return known;
  };
}
