import { dayOf } from '../../basics/calendar';
import { groupBy } from '../../basics/group';
import { sum } from '../../basics/sums';
import { addTo, amountOf, dearestFirst, rankedBy } from '../../views/amounts';
import {
  UNDATED,
  type Amount,
  type CauseLoss,
  type Period,
  type ProfileDay,
  type RequestCosts,
  type SetupRow,
  type WindowBand,
  type WorkspaceProfile,
} from '../../views/profile';
import { addTotals } from './add-totals';
import { ceilingsOf } from './ceiling';
import { changesOf } from './changes';
import { costTreeOf, type ShowName } from './cost-tree';
import { isInPeriod } from './days';
import { joinedOver, listsOf, runsOnDays, type PeriodRun } from './period-runs';
import { ruleEvidenceOf } from './rule-evidence';
import type { RunDay, SummarizedRun } from './run-summary';
import { setupRowsOf } from './setup-rows';
import type { AppliedChange } from '../../views/apply';
import { effectsOf } from './effects';

/** For each measure. */
const MOST_DEAREST_REQUESTS = 5;

/** No two of the runs may count the same call: see `findCopies`. */
export function buildProfile(
  all: SummarizedRun[],
  period: Period | null,
  showName: ShowName,
  applied: AppliedChange[] = [],
): WorkspaceProfile {
  const runs = runsOnDays(all, (day) => isInPeriod(day, period));
  const days = runs.flatMap((run) => run.days);
  const setupOf = (own: PeriodRun[]): SetupRow[] => setupRowsOf(listsOf(own, 'setup'), showName);
  const setup = setupOf(runs);
  const tallies = runs.map((run) => run.days.map((day) => day.tallies));
  return {
    period,
    totals: addTotals(days.map(({ totals }) => totals)),
    earlier: period && earlierOf(all, period),
    runCount: runs.length,
    copiedCalls: sum(all.filter((run) => endsIn(run, period)).map(({ copiedCalls }) => copiedCalls)),
    undatedRuns: all.filter((run) => run.days[0]?.day === UNDATED).length,
    gapRuns: gapRunsOf(runs),
    days: daysOf(days),
    runs: runs.map(({ shown }) => shown),
    tree: costTreeOf(listsOf(runs, 'leaves'), showName),
    setup,
    cacheLosses: lossesOf(days),
    windows: windowsOf(days),
    requests: requestsOf(runs),
    rules: ruleEvidenceOf(listsOf(runs, 'ruleTallies')),
    changes: changesOf(runs, (own) => (own.length === runs.length ? setup : setupOf(own)), applied),
    applied: effectsOf(applied, all).filter(({ day }) => isInPeriod(day, period)),
    ceiling: ceilingsOf(tallies),
  };
}

function endsIn({ spanMs }: SummarizedRun, period: Period | null): boolean {
  return !period || (spanMs !== null && isInPeriod(dayOf(spanMs[1]), period));
}

function earlierOf(all: SummarizedRun[], { since, earlierSince }: Period): WorkspaceProfile['earlier'] {
  const runs = runsOnDays(all, (day) => day >= earlierSince && day < since);
  if (runs.length === 0) return null;
  return {
    totals: addTotals(runs.flatMap(({ days }) => days.map(({ totals }) => totals))),
    runs: runs.length,
  };
}

function gapRunsOf(runs: PeriodRun[]): WorkspaceProfile['gapRuns'] {
  const counts: WorkspaceProfile['gapRuns'] = {};
  for (const { days } of runs)
    for (const kind of new Set(days.flatMap(({ totals }) => totals.gaps.map((gap) => gap.kind))))
      counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

function daysOf(runDays: RunDay[]): ProfileDay[] {
  const days = Array.from(
    groupBy(runDays, ({ day }) => day),
    ([day, own]): ProfileDay => {
      const parts: ProfileDay['parts'] = {};
      for (const { leaves } of own)
        for (const leaf of leaves) addTo((parts[leaf[0]] ??= { tokens: 0, costUsd: 0 }), leaf[3], leaf[4]);
      return { day, ...amountOf(Object.values(parts)), parts };
    },
  );
  return days.sort((a, b) => (a.day < b.day ? -1 : 1));
}

function lossesOf(days: RunDay[]): CauseLoss[] {
  const byCause = groupBy(
    days.flatMap(({ losses }) => losses),
    ({ cause }) => cause,
  );
  return Array.from(byCause, ([cause, own]) => ({
    cause,
    breaks: sum(own.map(({ breaks }) => breaks)),
    ...amountOf(own),
  })).sort(dearestFirst);
}

function windowsOf(days: RunDay[]): WindowBand[] {
  const bands = groupBy(
    days.flatMap(({ windows }) => windows),
    ({ fromTokens }) => fromTokens,
  );
  return Array.from(bands, ([fromTokens, own]) => ({
    fromTokens,
    calls: sum(own.map(({ calls }) => calls)),
    ...amountOf(own),
  })).sort((a, b) => a.fromTokens - b.fromTokens);
}

function requestsOf(runs: PeriodRun[]): RequestCosts {
  // A request that went on past midnight stands on two days.
  const requests = runs.flatMap(({ shown, days }) =>
    Array.from(
      groupBy(
        joinedOver(days, (day) => day.requests),
        ({ number }) => number,
      ),
      ([number, own]) => {
        const { tokens, costUsd } = amountOf(own);
        return { of: shown, number, place: { at: own[0].at, tab: 'tasks' }, tokens, costUsd };
      },
    ),
  );
  const byTokens = rankedBy('tokens', requests);
  const byCost = rankedBy(
    'costUsd',
    requests.filter(({ of }) => of.costUsd !== null),
  );
  const atShare = (share: number): Amount => ({
    tokens: byTokens[Math.floor(byTokens.length * share)]?.tokens ?? 0,
    costUsd: byCost[Math.floor(byCost.length * share)]?.costUsd ?? 0,
  });
  const dearest = new Set([byCost, byTokens].flatMap((ranked) => ranked.slice(0, MOST_DEAREST_REQUESTS)));
  return { count: requests.length, median: atShare(0.5), ninthDecile: atShare(0.1), dearest: [...dearest] };
}
