import { summarizeCache } from '../analysis/cache/summary';
import type { Analysis, CallFacts } from '../analysis/facts';
import type { Place } from '../model/block';
import type { Finding } from '../model/finding';
import type { CallReport, Report } from '../views/report';
import { inapplicableRules } from '../rules/traces/run';

/** `showPath` turns a path into the form that the report's reader expects. */
export function buildReport(
  analysis: Analysis,
  findings: Finding[],
  showPath: (file: string) => string,
): Report {
  const relocate = <Item extends Place>(item: Item): Item => ({ ...item, file: showPath(item.file) });
  return {
    schemaVersion: 1,
    format: analysis.trace.format.id,
    totals: analysis.totals,
    threads: analysis.threads.map(({ thread: { id, parentId, title }, calls }) => ({
      id,
      parentId,
      title,
      calls: calls.map(reportCall),
    })),
    cache: summarizeCache(analysis),
    // A block's id depends on the order in which side files were read, and names nothing in the report.
    findings: findings.map(({ blockIds: _blockIds, ...finding }) => relocate(finding)),
    notApplicable: inapplicableRules(analysis),
    problems: analysis.trace.problems.map(relocate),
  };
}

function reportCall(facts: CallFacts): CallReport {
  const { call, usage } = facts;
  return {
    id: call.id,
    line: call.source.line,
    model: call.model,
    basis: facts.basis,
    inputTokens: facts.inputTokens,
    estimatedTokens: facts.estimatedTokens,
    windowTokens: facts.windowTokens,
    compactsAtTokens: facts.compactsAtTokens,
    cacheReadTokens: usage.cacheReadTokens,
    cacheWriteTokens: usage.cacheWriteTokens,
    cacheBasis: facts.cacheBasis,
    outputTokens: usage.outputTokens,
    costUsd: facts.costUsd,
    layers: facts.layers,
    cacheBreak: facts.cacheBreak,
  };
}
