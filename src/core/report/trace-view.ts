import type { Analysis, CallFacts } from '../analysis/facts';
import type { Finding } from '../model/finding';
import type { Timeline, TraceView } from '../model/views';
import { inapplicableRules } from '../rules';

export function buildTraceView(analysis: Analysis, findings: Finding[]): TraceView {
  const { trace, threads, totals } = analysis;
  return {
    file: trace.file,
    formatName: trace.format.name,
    runs: trace.runs && { shown: trace.runs.shown, count: trace.runs.titles.length },
    title: titleOf(analysis),
    totals,
    threads: threads
      .filter(({ calls }) => calls.length > 0)
      .map(({ index, thread: { id, parentId, title }, totals }) => ({ index, id, parentId, title, totals })),
    findings,
    notApplicable: inapplicableRules(analysis),
    problems: trace.problems,
  };
}

export function titleOf({ trace, threads }: Analysis): string {
  const firstPrompt = threads[0]?.carried.find(({ block }) => block.kind === 'prompt')?.block.label;
  return trace.title ?? firstPrompt ?? trace.file.replace(/^.*[\\/]/, '');
}

export function buildTimeline({ threads }: Analysis, thread: number): Timeline {
  const calls = threads[thread]?.calls ?? [];
  const indexesWhere = (test: (facts: CallFacts) => unknown): number[] =>
    calls.filter(test).map((facts) => facts.index);
  return {
    thread,
    inputTokens: calls.map((facts) => facts.inputTokens),
    breaks: indexesWhere((facts) => facts.cacheBreak),
    compactions: indexesWhere(({ call }) => call.events.some(({ kind }) => kind === 'compaction')),
  };
}
