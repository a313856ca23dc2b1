import { basename } from 'node:path';
import * as vscode from 'vscode';
import { EXPORT_FORMATS, type ExportChoice } from '../core/views/export';
import { messageOf } from '../protocol/rpc';
import { withoutLinks } from './inert-text';
import type { ShownTrace } from './shown-trace';

/** Asks for the format, the contents and the place, then has the engine write the report. */
export async function exportReport(trace: ShownTrace): Promise<void> {
  const choice = await chooseExport();
  const target = choice && (await chooseTarget(choice));
  if (!choice || !target) return;
  try {
    const progress = { location: vscode.ProgressLocation.Notification, title: 'Exporting the report…' };
    // The save dialog has asked before it names a file that exists.
    await vscode.window.withProgress(progress, () =>
      trace.export({ ...choice, mayReplace: true }, target.fsPath),
    );
    void vscode.window.showInformationMessage(`Exported ${withoutLinks(basename(target.fsPath))}.`);
  } catch (error) {
    void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
  }
}

async function chooseExport(): Promise<ExportChoice | undefined> {
  const formats = Object.entries(EXPORT_FORMATS).map(([format, { name, holds }]) => ({
    label: name,
    description: holds,
    format: format as ExportChoice['format'],
  }));
  const picked = await vscode.window.showQuickPick(formats, { title: 'Export a report as' });
  if (!picked) return undefined;
  const contents = [
    { label: 'Sizes and kinds only', description: "None of the trace's text or paths", hasText: false },
    {
      label: 'With text and paths',
      description: 'Can hold secrets: read it before you share it',
      hasText: true,
    },
  ];
  const content = await vscode.window.showQuickPick(contents, { title: 'What should the report hold?' });
  return content && { format: picked.format, hasText: content.hasText };
}

function chooseTarget({ format }: ExportChoice): Thenable<vscode.Uri | undefined> {
  const { name, extension } = EXPORT_FORMATS[format];
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  return vscode.window.showSaveDialog({
    defaultUri: folder && vscode.Uri.joinPath(folder, `context-report.${extension}`),
    filters: { [name]: [extension] },
  });
}
