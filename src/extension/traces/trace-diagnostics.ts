import * as vscode from 'vscode';
import type { Place } from '../../core/model/block';
import type { Severity } from '../../core/model/finding';
import type { TraceView } from '../../core/views/call';
import { DIAGNOSTIC_SOURCE, replaceDiagnostics, SEVERITIES } from '../diagnostic-kinds';
import type { TraceStore } from './trace-store';

/** A record is one long line. Marking its start is enough. */
const MARKED_CHARS = 80;

/** Lists the findings of every open trace in the Problems panel, at their lines. */
export function registerTraceDiagnostics(store: TraceStore): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('context-profiler-traces');
  let listed: TraceView[] = [];
  const update = (): void => {
    const views = store.traces.flatMap(({ state }) => (state.status === 'ready' ? state.trace : []));
    if (views.length === listed.length && views.every((view, index) => view === listed[index])) return;
    listed = views;
    replaceDiagnostics(collection, views.flatMap(entriesOf));
  };
  return vscode.Disposable.from(collection, store.onDidChange(update));
}

function entriesOf({ findings, problems }: TraceView): [vscode.Uri, vscode.Diagnostic[]][] {
  return [
    ...findings.map((finding) =>
      entryAt(finding, `${finding.message} ${finding.remedy}`, finding.severity, finding.rule),
    ),
    ...problems.map((problem) => entryAt(problem, problem.message, 'warning', undefined)),
  ];
}

function entryAt(
  { file, line }: Place,
  message: string,
  severity: Severity,
  code: string | undefined,
): [vscode.Uri, vscode.Diagnostic[]] {
  const diagnostic = new vscode.Diagnostic(
    new vscode.Range(line - 1, 0, line - 1, MARKED_CHARS),
    message,
    SEVERITIES[severity],
  );
  return [vscode.Uri.file(file), [Object.assign(diagnostic, { source: DIAGNOSTIC_SOURCE, code })]];
}
