import { fileRulesOf } from '../../core/analysis/profile/file-rules';
import { listsOf, type PeriodRun } from '../../core/analysis/profile/period-runs';
import { isOnShare } from '../../core/basics/file-name';
import type { FileRule } from '../../core/views/profile-view';
import { readSmallFile } from '../settings/agent-settings';

/** Reads the instruction files that the runs loaded, for the words of their rules. */
export function readFileRules(runs: PeriodRun[]): FileRule[] {
  const withRules = runs.filter(({ days }) => days.some(({ ruleOutcomes }) => ruleOutcomes.length > 0));
  const setup = listsOf(withRules, 'setup').flat();
  const paths = new Set(
    setup.flatMap(([kind, path]) => (kind === 'instructions' && !isOnShare(path) ? path : [])),
  );
  return fileRulesOf(
    listsOf(withRules, 'ruleOutcomes'),
    Array.from(paths, (path) => ({ path, text: readSmallFile(path) ?? '' })),
  );
}
