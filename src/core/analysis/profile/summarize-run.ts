import { agentOf } from '../../agents';
import { checksumOf } from '../../basics/checksum';
import { groupBy } from '../../basics/group';
import { remember } from '../../basics/remember';
import { sum } from '../../basics/sums';
import type { CacheBreak } from '../../model/cache';
import type { CallRef } from '../../model/finding';
import type { Gap } from '../../model/quantity';
import { addTo } from '../../views/amounts';
import { WINDOW_BANDS_TOKENS, type Amount, type WindowBand } from '../../views/profile';
import { activitiesOf } from '../activity/actions';
import { NO_REQUEST, tasksOf, type Task } from '../activity/tasks';
import { traceGapsAmong } from '../cost/gaps';
import { totalsOf } from '../cost/totals';
import type { Analysis, CallFacts } from '../facts';
import { Attribution } from './attribute';
import { addBlockCosts, type BlockCosts } from './block-costs';
import { callIdentitiesOf } from './call-keys';
import { tallyActions } from './ceiling';
import { daysOfCalls } from './days';
import { ruleOutcomesOf } from './file-rules';
import { tallyRules } from './rule-evidence';
import type { RunDay, SummarizedRun } from './run-summary';
import { addSizeSavings } from '../replay/size-replay';

export interface SummaryOptions {
  /** The keys of calls that another run counts. */
  copied: ReadonlySet<number>;
  /** Whether a path that a command prints is a file. Only then is it a name, and not just an argument. */
  isFile: (path: string) => boolean;
}

/** The calls that a run made on one day and that no other run counts, with what is summed over them. */
interface DaySums {
  day: string;
  calls: CallFacts[];
  costs: BlockCosts;
  savings: RunDay['savings'];
}

export function summarizeRun(analysis: Analysis, { copied, isFile }: SummaryOptions): SummarizedRun {
  const { trace, totals } = analysis;
  const { callKeys, sumsOf } = ownCallsOf(analysis, copied);
  const agent = agentOf(trace) ?? trace.format;
  return {
    file: trace.file,
    run: trace.runs?.shown ?? 1,
    agent: agent.id,
    agentName: agent.name,
    folder: trace.workingFolder ?? '',
    spanMs: spanOf(analysis),
    callKeys,
    copiedCalls: totals.calls - callKeys.length,
    days: summarizeDays(analysis, sumsOf, isFile),
  };
}

function ownCallsOf(
  analysis: Analysis,
  copied: SummaryOptions['copied'],
): { callKeys: number[]; sumsOf: Map<CallFacts, DaySums> } {
  const identities = callIdentitiesOf(analysis);
  const days = daysOfCalls(analysis);
  const callKeys: number[] = [];
  const byDay = new Map<string, DaySums>();
  const sumsOf = new Map<CallFacts, DaySums>();
  for (const { calls, index } of analysis.threads)
    for (const call of calls) {
      const key = checksumOf(identities[index]?.[call.index] as string);
      if (copied.has(key)) continue;
      const day = days[index]?.[call.index] as string;
      const sums = remember(byDay, day, () => ({
        day,
        calls: [],
        costs: new Map(),
        savings: { cacheTtls: {}, compactions: {} },
      }));
      callKeys.push(key);
      sums.calls.push(call);
      sumsOf.set(call, sums);
    }
  return { callKeys, sumsOf };
}

function spanOf({ threads }: Analysis): SummarizedRun['spanMs'] {
  let firstMs = Infinity;
  let lastMs = -Infinity;
  for (const { calls } of threads)
    for (const { call } of calls) {
      firstMs = Math.min(firstMs, call.timeMs ?? firstMs);
      lastMs = Math.max(lastMs, call.timeMs ?? lastMs);
    }
  return firstMs <= lastMs ? [firstMs, lastMs] : null;
}

function summarizeDays(
  analysis: Analysis,
  sumsOf: Map<CallFacts, DaySums>,
  isFile: SummaryOptions['isFile'],
): RunDay[] {
  for (const thread of analysis.threads) {
    addBlockCosts(thread, (call) => sumsOf.get(call)?.costs);
    addSizeSavings(thread, (call) => sumsOf.get(call)?.savings);
  }
  const threadOf = (call: CallFacts): number =>
    analysis.threads.findIndex(({ calls }) => calls[call.index] === call);
  const attribution = new Attribution(analysis, isFile);
  const activities = activitiesOf(analysis);
  const tasks = tasksOf(analysis);
  const gaps = traceGapsAmong(analysis.totals.gaps).map(withoutText);
  return Array.from(new Set(sumsOf.values()), ({ day, calls, costs, savings }) => {
    const isOfDay = (call: CallFacts): boolean => sumsOf.get(call)?.day === day;
    const group = { calls, costs, threadOf };
    return {
      day,
      totals: totalsOf(calls, gaps),
      leaves: attribution.leavesOf(group, billOf(calls)),
      setup: attribution.setupOf(group),
      losses: lossesOf(calls, (call) => ({ thread: threadOf(call), call: call.index })),
      windows: windowsOf(calls),
      requests: requestsOf(tasks, isOfDay),
      ruleTallies: tallyRules(analysis, isOfDay),
      ruleOutcomes: ruleOutcomesOf(analysis, isOfDay),
      tallies: tallyActions(activities, isOfDay),
      savings,
    };
  });
}

function withoutText(gap: Gap): Gap {
  return gap.kind === 'unrecordedAgents' ? { ...gap, titles: gap.titles.map(() => '') } : gap;
}

function billOf(calls: CallFacts[]): Amount {
  const bill = { tokens: 0, costUsd: 0 };
  for (const { call, usage, costUsd } of calls) {
    const tokens = sum((call.charges ?? [usage]).map((charge) => charge.inputTokens + charge.outputTokens));
    addTo(bill, tokens, costUsd ?? 0);
  }
  return bill;
}

function lossesOf(calls: CallFacts[], refOf: (call: CallFacts) => CallRef): RunDay['losses'] {
  const breaks = calls.flatMap((call) => (call.cacheBreak ? { ...call.cacheBreak, call } : []));
  const largestFirst = (a: CacheBreak, b: CacheBreak): number => b.lostTokens - a.lostTokens;
  return Array.from(
    groupBy(breaks.sort(largestFirst), ({ cause }) => cause),
    ([cause, own]) => ({
      cause,
      breaks: own.length,
      tokens: sum(own.map(({ lostTokens }) => lostTokens)),
      costUsd: sum(own.map(({ extraCostUsd }) => extraCostUsd ?? 0)),
      at: refOf(own[0].call),
    }),
  );
}

function windowsOf(calls: CallFacts[]): WindowBand[] {
  const bandOf = ({ inputTokens }: CallFacts): number =>
    WINDOW_BANDS_TOKENS.findLast((from) => inputTokens >= from) ?? 0;
  return Array.from(groupBy(calls, bandOf), ([fromTokens, own]) => ({
    fromTokens,
    calls: own.length,
    ...billOf(own),
  }));
}

function requestsOf(tasks: Task[], isOfDay: (call: CallFacts) => boolean): RunDay['requests'] {
  return tasks.flatMap(({ number, request, at, calls }) => {
    const own = calls.filter(isOfDay);
    return number === null || request === NO_REQUEST || own.length === 0
      ? []
      : { number, at, ...billOf(own) };
  });
}
