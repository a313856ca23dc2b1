import { AGENTS } from '../../agents';
import { adviceOn } from '../../agents/advice';
import type { Agent } from '../../agents/agent';
import { groupBy } from '../../basics/group';
import { sum } from '../../basics/sums';
import type { Adjustment } from '../../model/policy';
import type { SetupRow } from '../../views/profile';
import { DEFAULT_SUMMARY_TOKENS, type Saving } from '../../views/replay';
import { adjustmentTitle } from '../../wording/adjustments';
import { SETUP_NOUNS } from '../../wording/profile';
import { plural } from '../../wording/quantities';
import { rankSavings, TRIGGERS_TOKENS } from '../replay/ranking';
import type { PeriodRun } from './period-runs';
import type { AppliedChange } from '../../views/apply';

type Candidate = Pick<Saving, 'savedUsd' | 'savedRangeUsd'> & { adjustment: Adjustment; title?: string };

/** A guess at how many changes a reader acts on. */
const MOST_CHANGES = 3;
/** A guess. An item that fewer runs loaded has hardly had a chance to be used. */
const LEAST_LOADED_RUNS = 3;
const DROPS = {
  skill: 'dropSkills',
  agent: 'dropAgents',
  server: 'dropServers',
  plugin: 'dropPlugins',
} as const;

/** The best changes over some runs, but for those that were made. Each is judged on all the runs of one agent. */
export function changesOf(
  runs: PeriodRun[],
  setupOf: (runs: PeriodRun[]) => SetupRow[],
  applied: AppliedChange[],
): Saving[] {
  const byAgent = groupBy(runs, ({ shown }) => AGENTS.find(({ id }) => id === shown.agent));
  const changes = [...byAgent].flatMap(([agent, own]) => {
    const made = applied.filter((change) => change.agent === agent?.id).map(({ adjustment }) => adjustment);
    const policies = [...largestOf(lifetimesOf(own)), ...largestOf(compactionsOf(own))];
    return [
      ...unusedIn(setupOf(own), made),
      ...policies.filter(({ adjustment }) => !isInForce(adjustment, made)),
    ].map((candidate) => changeOf(candidate, agent, byAgent.size > 1));
  });
  return rankSavings(changes, sum(runs.map(({ shown }) => shown.costUsd ?? 0))).slice(0, MOST_CHANGES);
}

function changeOf(
  { adjustment, title = adjustmentTitle(adjustment), ...saving }: Candidate,
  agent: Agent | undefined,
  namesAgent: boolean,
): Saving {
  const whose = namesAgent ? ` (${agent?.name ?? 'your own agent'})` : '';
  return { title: title + whose, ...saving, ...adviceOn(adjustment, agent) };
}

function isInForce({ cacheTtl, compact }: Adjustment, made: Adjustment[]): boolean {
  return compact
    ? made.findLast((other) => other.compact)?.compact?.triggerTokens === compact.triggerTokens
    : made.findLast((other) => other.cacheTtl)?.cacheTtl === cacheTtl;
}

function largestOf(candidates: Candidate[]): Candidate[] {
  return candidates.sort((a, b) => b.savedUsd - a.savedUsd).slice(0, 1);
}

/** The parts of a plugin can only be turned off with it. */
function unusedIn(setup: SetupRow[], made: Adjustment[]): Candidate[] {
  const unused = setup.filter(
    ({ usedRuns, loadedRuns, plugin }) => usedRuns === 0 && loadedRuns >= LEAST_LOADED_RUNS && !plugin,
  );
  return (Object.keys(DROPS) as (keyof typeof DROPS)[]).map((kind) => {
    const dropped = new Set(made.flatMap((adjustment) => adjustment[DROPS[kind]] ?? []));
    const rows = unused.filter((row) => row.kind === kind && !dropped.has(row.name));
    return {
      title: `Turn off ${plural(rows.length, SETUP_NOUNS[kind])} that ${LEAST_LOADED_RUNS} or more runs loaded and none used`,
      savedUsd: sum(rows.map(({ costUsd }) => costUsd)),
      adjustment: { [DROPS[kind]]: rows.map(({ name }) => name) },
    };
  });
}

function lifetimesOf(runs: PeriodRun[]): Candidate[] {
  const entries = runs.flatMap(({ days }) =>
    days.flatMap(({ savings }) => Object.entries(savings.cacheTtls)),
  );
  return Array.from(
    groupBy(entries, ([ttl]) => ttl),
    ([cacheTtl, own]) => ({
      savedUsd: sum(own.map(([, savedUsd]) => savedUsd)),
      adjustment: { cacheTtl },
    }),
  );
}

function compactionsOf(runs: PeriodRun[]): Candidate[] {
  const days = runs.flatMap((run) => run.days);
  return TRIGGERS_TOKENS.map((triggerTokens) => {
    const caseUsd = (index: number): number =>
      sum(days.map(({ savings }) => savings.compactions[triggerTokens]?.[index] ?? 0));
    const cases = [caseUsd(0), caseUsd(1), caseUsd(2)] as const;
    return {
      savedUsd: cases[1],
      savedRangeUsd: [Math.min(...cases), Math.max(...cases)],
      adjustment: { compact: { triggerTokens, summaryTokens: DEFAULT_SUMMARY_TOKENS } },
    };
  });
}
