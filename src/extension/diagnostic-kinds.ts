import * as vscode from 'vscode';
import type { Severity } from '../core/model/finding';

export const DIAGNOSTIC_SOURCE = 'Context Profiler';

export const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

/** In one step, since the Problems panel would flash empty between a clearing and a filling. */
export function replaceDiagnostics(
  collection: vscode.DiagnosticCollection,
  entries: [vscode.Uri, vscode.Diagnostic[]][],
): void {
  const removals = [...collection].map(([uri]): [vscode.Uri, undefined] => [uri, undefined]);
  collection.set([...removals, ...entries]);
}
