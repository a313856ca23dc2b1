import { sum } from '../../basics/sums';
import { addQuantities, knownPartOf } from '../../model/quantity';
import { dearestFirst } from '../../views/amounts';
import type { ProfileRun } from '../../views/profile';
import type { RunDay, SummarizedRun } from './run-summary';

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
  const cost = days.map(({ totals }) => totals.cost).reduce(addQuantities);
  const tokens = days.map(({ totals }) => addQuantities(totals.input, totals.output)).reduce(addQuantities);
  return {
    file,
    run,
    agent,
    agentName,
    lastDay: days.reduce((last, { day }) => (day > last ? day : last), ''),
    calls: sum(days.map(({ totals }) => totals.calls)),
    tokens: knownPartOf(tokens) ?? 0,
    costUsd: knownPartOf(cost),
    marked: { tokens, costUsd: cost },
  };
}

/** The lists of a run's days as one. */
export function joinedOver<Item>(days: RunDay[], pick: (day: RunDay) => Item[]): Item[] {
  return ([] as Item[]).concat(...days.map(pick));
}

/** One list for each run. */
export function listsOf<Name extends 'leaves' | 'setup' | 'ruleTallies' | 'ruleOutcomes'>(
  runs: Pick<PeriodRun, 'days'>[],
  name: Name,
): RunDay[Name][] {
  return runs.map(({ days }) => joinedOver<unknown>(days, (day) => day[name]) as RunDay[Name]);
}
