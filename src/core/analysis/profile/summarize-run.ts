import { agentOf } from '../../agents';
import { checksumOf } from '../../basics/checksum';
import { groupBy } from '../../basics/group';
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

export function summarizeRun(analysis: Analysis, { copied, isFile }: SummaryOptions): SummarizedRun {
  const { trace, totals } = analysis;
  const keys = new Map(
    Array.from(callIdentitiesOf(analysis), ([call, identity]) => [call, checksumOf(identity)]),
  );
  const own = [...keys].filter(([, key]) => !copied.has(key));
  const times = [...keys.keys()].flatMap(({ call }) => call.timeMs ?? []).sort((a, b) => a - b);
  const agent = agentOf(trace) ?? trace.format;
  return {
    file: trace.file,
    run: trace.runs?.shown ?? 1,
    agent: agent.id,
    agentName: agent.name,
    folder: trace.workingFolder ?? '',
    spanMs: times.length > 0 ? [times[0] as number, times.at(-1) as number] : null,
    callKeys: own.map(([, key]) => key),
    copiedCalls: totals.calls - own.length,
    days: summarizeDays(
      analysis,
      own.map(([call]) => call),
      isFile,
    ),
  };
}

function summarizeDays(analysis: Analysis, own: CallFacts[], isFile: SummaryOptions['isFile']): RunDay[] {
  const dayOf = daysOfCalls(analysis);
  const days = [...groupBy(own, (call) => dayOf.get(call) as string)].map(([day, calls]) => ({
    day,
    calls,
    costs: new Map() as BlockCosts,
    savings: { cacheTtls: {}, compactions: {} },
  }));
  const sumsOf = new Map(days.flatMap((sums) => sums.calls.map((call) => [call, sums])));
  for (const thread of analysis.threads) {
    addBlockCosts(thread, (call) => sumsOf.get(call)?.costs);
    addSizeSavings(thread, (call) => sumsOf.get(call)?.savings);
  }
  const threads = new Map(analysis.threads.flatMap(({ calls, index }) => calls.map((call) => [call, index])));
  const threadOf = (call: CallFacts): number => threads.get(call) as number;
  const attribution = new Attribution(analysis, isFile);
  const activities = activitiesOf(analysis);
  const tasks = tasksOf(analysis);
  const gaps = traceGapsAmong(analysis.totals.gaps).map(withoutText);
  return days.map(({ day, calls, costs, savings }) => {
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
