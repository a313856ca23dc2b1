import type { Severity } from '../model/finding';
import type { Settings } from '../model/settings';

/** What the rules on traces and those on prompt files have in common. */
export interface RuleInfo {
  /** Also its file's name, and its heading in the manual. */
  id: string;
  /** A few words that hold none of the user's text. */
  name: string;
}

export type Labelled<Found> = Found & { rule: string; name: string };

/** How one kind of rule is run. */
export interface RuleKind<Rule, Found, Result> {
  check(rule: Rule): Found[] | Promise<Found[]>;
  /** What to report for a rule that stopped with an error. */
  failed(rule: Rule, cause: string): Found[];
  /** The user's choices, where a finding lies. */
  choicesAt(found: Found): Settings['rules'];
  /** Takes one rule's findings, before the next rule runs. */
  finish(found: Labelled<Found>[]): Result[];
}

export function isOn({ id }: RuleInfo, choices: Settings['rules']): boolean {
  return choices[id] !== 'off';
}

/** Runs the rules in order, with the severities that the user chose. One rule's failure costs no other finding. */
export async function runRules<Rule extends RuleInfo, Found extends { severity: Severity }, Result>(
  rules: Rule[],
  kind: RuleKind<Rule, Found, Result>,
): Promise<Result[]> {
  const results: Result[][] = [];
  for (const rule of rules) {
    const labelled = (await checkSafely(rule, kind)).flatMap((found) => {
      const choices = kind.choicesAt(found);
      const severity = (choices[rule.id] as Severity | undefined) ?? found.severity;
      return isOn(rule, choices) ? { rule: rule.id, name: rule.name, ...found, severity } : [];
    });
    results.push(kind.finish(labelled));
  }
  return results.flat();
}

async function checkSafely<Rule, Found>(rule: Rule, kind: RuleKind<Rule, Found, unknown>): Promise<Found[]> {
  try {
    return await kind.check(rule);
  } catch (error) {
    return kind.failed(rule, error instanceof Error ? error.message : String(error));
  }
}
