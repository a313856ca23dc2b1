import { fileRulesOf } from '../../core/analysis/profile/file-rules';
import { listsOf, type PeriodRun } from '../../core/analysis/profile/period-runs';
import type { FileRule } from '../../core/views/profile-view';
import { readSmallFile } from '../settings/agent-settings';

/** Reads the instruction files that the runs loaded, for the words of their rules. */
export function readFileRules(runs: PeriodRun[]): FileRule[] {
  const withRules = runs.filter(({ days }) => days.some(({ ruleOutcomes }) => ruleOutcomes.length > 0));
  const setup = listsOf(withRules, 'setup').flat();
  // A look at a Windows share would contact whatever host the trace names.
  const paths = new Set(
    setup.flatMap(([kind, path]) => (kind === 'instructions' && !path.startsWith('//') ? path : [])),
  );
  return fileRulesOf(
    listsOf(withRules, 'ruleOutcomes'),
    Array.from(paths, (path) => ({ path, text: readSmallFile(path) ?? '' })),
  );
}
