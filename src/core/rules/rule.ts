import type { Analysis } from '../analysis/facts';
import type { Finding } from '../model/finding';

export type RuleFinding = Omit<Finding, 'rule'>;

/** A judgement on a trace. It reads the analysis, and never parses or counts again. */
export interface Rule {
  /** Also its file's name, and its heading in docs/findings.md. */
  id: string;
  check(analysis: Analysis): RuleFinding[];
}
