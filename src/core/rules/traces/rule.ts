import type { Activity } from '../../analysis/activity/actions';
import type { Analysis, Carried } from '../../analysis/facts';
import type { WastePricer } from '../../analysis/cost/waste';
import type { ReadTexts } from '../../model/block';
import type { Finding } from '../../model/finding';
import type { TextMeasure } from '../../model/tokens';
import type { RuleInfo } from '../runner';
import type { Adjustment } from '../../model/policy';

export interface RuleFinding extends Omit<Finding, 'rule'> {
  /** The blocks whose saving it counts. Later rules pass over them. */
  claims?: Carried[];
  /** The change to a coding agent's settings that would end it. */
  adjustment?: Adjustment;
}

/** What the rules of one analysis share. */
export interface RuleContext {
  activities: Activity[];
  pricer: WastePricer;
  /** Blocks whose saving an earlier rule has counted. */
  claimed: ReadonlySet<Carried>;
  textsOf: ReadTexts;
  /** It is handed in, since an exported page lists the rules and must not hold the estimator. */
  measureText: (text: string) => TextMeasure;
}

/** A judgement on a trace. It reads the analysis, and never parses the trace again. */
export interface Rule extends RuleInfo {
  /** Says what the trace would have to record for the rule to apply. */
  lacks?: (analysis: Analysis) => string | undefined;
  check(analysis: Analysis, context: RuleContext): RuleFinding[] | Promise<RuleFinding[]>;
}
