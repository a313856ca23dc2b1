import type { Analysis } from '../../analysis/facts';
import type { Finding } from '../../model/finding';
import type { TraceView } from '../../views/call';
import { inapplicableRules } from '../../rules/traces/run';
import { runTitle } from '../run-title';
import { threadTree } from './thread-tree';

export function buildTraceView(
  analysis: Analysis,
  findings: Finding[],
  notApplicable = inapplicableRules(analysis),
): TraceView {
  const { trace, threads, totals } = analysis;
  return {
    file: trace.file,
    formatName: trace.format.name,
    runs: trace.runs && { shown: trace.runs.shown, count: trace.runs.titles.length },
    title: runTitle(trace),
    totals,
    threads: threadTree(threads).map(({ thread: facts }) => {
      const { parentId, title } = facts.thread;
      return { index: facts.index, parentId, title, callCount: facts.calls.length };
    }),
    findings,
    notApplicable,
    problems: trace.problems,
  };
}
