import type { Analysis } from '../../analysis/facts';
import { costTreeOf, shortened, type ShowName } from '../../analysis/profile/cost-tree';
import { joinedOver, runsOnDays } from '../../analysis/profile/period-runs';
import type { SummarizedRun } from '../../analysis/profile/run-summary';
import { runsBehind } from '../../analysis/profile/runs-behind';
import { summarizeRun } from '../../analysis/profile/summarize-run';
import { derived } from '../../analysis/derived';
import type { CostNode, RunPlace } from '../../views/profile';
import { normalize } from 'pathe';

/** The profile's picture, for one run. */
export function buildCostTree(analysis: Analysis): CostNode {
  const run = derived(analysis, summaryToShow);
  return shortened(costTreeOf([joinedOver(run.days, ({ leaves }) => leaves)], namesIn(run)));
}

/** The largest block below a node. */
export function findCostPlace(analysis: Analysis, node: string[]): RunPlace | null {
  const run = derived(analysis, summaryToShow);
  return (
    runsBehind(
      runsOnDays([run], () => true),
      { node },
      namesIn(run),
    )[0]?.place ?? null
  );
}

/** It is never stored, so any path in a command may be named. */
function summaryToShow(analysis: Analysis): SummarizedRun {
  return summarizeRun(analysis, { copied: new Set(), isFile: () => true });
}

function namesIn({ folder }: SummarizedRun): ShowName {
  const start = `${normalize(folder)}/`;
  return (name) => (name.startsWith(start) ? name.slice(start.length) : name);
}
