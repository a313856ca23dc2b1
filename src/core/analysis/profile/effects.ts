import { dayOf } from '../../basics/calendar';
import { medianOf } from '../../basics/sums';
import type { AppliedChange } from '../../views/apply';
import type { ChangeEffect, RunsSide } from '../../views/profile';
import { runsOnDays } from './period-runs';
import type { SummarizedRun } from './run-summary';

/** A guess. Runs differ so much that the middle one of fewer says nothing. */
const LEAST_RUNS = 5;

/**
 * Sets an agent's runs before each change against those after it. A side ends at the agent's next change, unless that
 * came before any run did. An agent reads its settings when it starts, so a run that spans a change is on neither side.
 */
export function effectsOf(changes: AppliedChange[], runs: SummarizedRun[]): ChangeEffect[] {
  return changes.map((change) => {
    const own = runs.filter(({ agent }) => agent === change.agent);
    const timesMs = changes.filter(({ agent }) => agent === change.agent).map(({ timeMs }) => timeMs);
    const within = (fromMs: number, toMs: number): SummarizedRun[] =>
      own.filter(({ spanMs }) => spanMs && spanMs[0] >= fromMs && spanMs[1] < toMs);
    const { timeMs } = change;
    const before = sideOf(within(timesMs.findLast((ms) => within(ms, timeMs).length > 0) ?? 0, timeMs));
    const after = sideOf(within(timeMs, timesMs.find((ms) => within(timeMs, ms).length > 0) ?? Infinity));
    return {
      ...change,
      day: dayOf(timeMs),
      before,
      after,
      hasTooFewRuns: Math.min(before.runs, after.runs) < LEAST_RUNS,
    };
  });
}

function sideOf(summaries: SummarizedRun[]): RunsSide {
  const runs = runsOnDays(summaries, () => true).map(({ shown }) => shown);
  const priced = runs.flatMap(({ costUsd, calls }) => (costUsd === null ? [] : { costUsd, calls }));
  const middle = (values: number[]): number | null => (values.length > 0 ? medianOf(values) : null);
  return {
    runs: runs.length,
    runUsd: middle(priced.map(({ costUsd }) => costUsd)),
    calls: middle(runs.map(({ calls }) => calls)),
    tokensPerCall: middle(runs.map(({ tokens, calls }) => tokens / calls)),
  };
}
