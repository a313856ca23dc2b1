import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Fix, PromptFinding, TextRange } from '../../core/views/prompts';
import { DIAGNOSTIC_SOURCE, replaceDiagnostics, SEVERITIES } from '../diagnostic-kinds';
import type { EngineClient } from '../engine-client';
import type { PromptChecker } from './checker';

/** Prompt files have many language ids, so the providers are offered every file. */
export const ANY_FILE: vscode.DocumentSelector = { scheme: 'file' };

export function rangeOf({ line, column, endLine, endColumn }: TextRange): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

/** Lists the findings in the Problems panel, and offers their fixes. */
export function registerPromptDiagnostics(checker: PromptChecker, engine: EngineClient): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('context-profiler-prompts');
  const publish = (): void => {
    replaceDiagnostics(
      collection,
      checker.findings.map((finding) => [vscode.Uri.file(finding.file), [diagnosticOf(finding)]]),
    );
  };
  const provideCodeActions = async (
    document: vscode.TextDocument,
    range: vscode.Range,
  ): Promise<vscode.CodeAction[]> => {
    const isOwn = ({ file }: PromptFinding): boolean => vscode.Uri.file(file).fsPath === document.fileName;
    // A file that has just been opened shows its marks before it has a view.
    if (checker.findings.some(isOwn)) await checker.settled();
    if (!(await checker.currentView(document))) return [];
    const findings = checker.findings.filter((own) => isOwn(own) && rangeOf(own).intersection(range));
    const fixed = findings.map(async (finding) => ({
      ...finding,
      fixes: await engine.request('findFixes', { finding }),
    }));
    return (await Promise.all(fixed)).flatMap(actionsOf);
  };
  return vscode.Disposable.from(
    collection,
    checker.onDidCheck(publish),
    vscode.languages.registerCodeActionsProvider(
      ANY_FILE,
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

function diagnosticOf(finding: PromptFinding): vscode.Diagnostic {
  const { message, remedy, severity, rule, related } = finding;
  const target = vscode.Uri.from({
    scheme: 'command',
    path: 'contextProfiler.explainRule',
    query: JSON.stringify([rule]),
  });
  return Object.assign(
    new vscode.Diagnostic(rangeOf(finding), `${message} ${remedy}`, SEVERITIES[severity]),
    {
      source: DIAGNOSTIC_SOURCE,
      code: { value: rule, target },
      relatedInformation: related.map(
        (place) =>
          new vscode.DiagnosticRelatedInformation(
            new vscode.Location(vscode.Uri.file(place.file), rangeOf(place)),
            place.message,
          ),
      ),
    },
  );
}

function actionsOf(finding: PromptFinding): vscode.CodeAction[] {
  const action = (title: string, effect: Partial<vscode.CodeAction>): vscode.CodeAction =>
    Object.assign(
      new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix),
      { diagnostics: [diagnosticOf(finding)] },
      effect,
    );
  const title = `Silence ${finding.rule} here`;
  return [
    ...finding.fixes.map((fix, index) => action(fix.title, { edit: editOf(fix), isPreferred: index === 0 })),
    action(title, { command: { title, command: 'contextProfiler.silenceFinding', arguments: [finding] } }),
  ];
}

function editOf({ edits }: Fix): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  for (const change of edits) {
    const uri = vscode.Uri.file(change.file);
    if (!existsSync(change.file)) edit.createFile(uri, { ignoreIfExists: true });
    edit.replace(uri, rangeOf(change), change.text);
  }
  return edit;
}
