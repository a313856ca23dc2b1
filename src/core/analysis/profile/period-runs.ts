import { sum } from '../../basics/sums';
import { knownPartOf } from '../../model/quantity';
import type { ProfileRun } from '../../views/profile';
import { dearestFirst, type RunDay, type SummarizedRun } from './run-summary';

/** A run, as far as it lies in a period. */
export interface PeriodRun {
  shown: ProfileRun;
  days: RunDay[];
}

/** The dearest first. */
export function runsOnDays(runs: SummarizedRun[], isWanted: (day: string) => boolean): PeriodRun[] {
  const within = runs.flatMap((run) => {
    const days = run.days.filter(({ day }) => isWanted(day));
    return days.length === 0 ? [] : { shown: shownOf(run, days), days };
  });
  return within.sort((a, b) => dearestFirst(a.shown, b.shown) || (a.shown.file < b.shown.file ? -1 : 1));
}

function shownOf({ file, run, agent, agentName }: SummarizedRun, days: RunDay[]): ProfileRun {
  const costs = days.flatMap(({ totals }) => knownPartOf(totals.cost) ?? []);
  return {
    file,
    run,
    agent,
    agentName,
    lastDay: days.reduce((last, { day }) => (day > last ? day : last), ''),
    calls: sum(days.map(({ totals }) => totals.calls)),
    tokens: sum(days.map(({ totals }) => totals.inputTokens + totals.outputTokens)),
    costUsd: costs.length > 0 ? sum(costs) : null,
  };
}

/** The lists of a run's days as one. */
export function joinedOver<Item>(days: RunDay[], pick: (day: RunDay) => Item[]): Item[] {
  return ([] as Item[]).concat(...days.map(pick));
}
