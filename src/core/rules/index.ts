import type { Analysis } from '../analysis/facts';
import type { Finding, Severity } from '../model/finding';
import { buriedConstraint } from './buried-constraint';
import { cacheBreak } from './cache-break';
import type { Rule } from './rule';

export const RULES: Rule[] = [buriedConstraint, cacheBreak];

const SEVERITY_RANK: Record<Severity, number> = { error: 0, warning: 1, info: 2 };

/** The findings of all rules that are on, the most valuable first. */
export function runRules(analysis: Analysis): Finding[] {
  const findings = RULES.flatMap((rule) => {
    const chosen = analysis.settings.rules[rule.id];
    if (chosen === 'off') return [];
    return rule
      .check(analysis)
      .map((found) => ({ rule: rule.id, ...found, severity: chosen ?? found.severity }));
  });
  return findings.sort(
    (a, b) => SEVERITY_RANK[a.severity] - SEVERITY_RANK[b.severity] || (b.costUsd ?? 0) - (a.costUsd ?? 0),
  );
}
