import * as vscode from 'vscode';
import type { Severity } from '../core/model/finding';

export const DIAGNOSTIC_SOURCE = 'Context Profiler';

export const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};
