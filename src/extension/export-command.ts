import { basename } from 'node:path';
import * as vscode from 'vscode';
import { EXPORT_FORMATS, type ExportChoice } from '../core/views/export';
import { messageOf } from '../protocol/rpc';
import { withoutLinks } from './inert-text';
import type { ShownTrace } from './traces/shown-trace';

/** Asks for the format, the contents and the place, then has the engine write the report. */
export async function exportReport(trace: ShownTrace): Promise<void> {
  const format = await chooseFormat();
  // The save dialog has asked before it names a file that exists.
  if (format)
    await exportAs(format, (hasText, target) => trace.export({ format, hasText, mayReplace: true }, target));
}

/** Asks for the contents and the place, then calls `write`. */
export async function exportAs(
  format: ExportChoice['format'],
  write: (hasText: boolean, target: string) => Promise<void>,
): Promise<void> {
  const hasText = await chooseContents();
  const target = hasText !== undefined && (await chooseTarget(format));
  if (!target) return;
  try {
    const progress = { location: vscode.ProgressLocation.Notification, title: 'Exporting the report…' };
    await vscode.window.withProgress(progress, () => write(hasText === true, target.fsPath));
    void vscode.window.showInformationMessage(`Exported ${withoutLinks(basename(target.fsPath))}.`);
  } catch (error) {
    void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
  }
}

async function chooseFormat(): Promise<ExportChoice['format'] | undefined> {
  const formats = Object.entries(EXPORT_FORMATS).map(([format, { name, holds }]) => ({
    label: name,
    description: holds,
    format: format as ExportChoice['format'],
  }));
  const picked = await vscode.window.showQuickPick(formats, { title: 'Export a report as' });
  return picked?.format;
}

async function chooseContents(): Promise<boolean | undefined> {
  const contents = [
    { label: 'Sizes and kinds only', description: "None of the trace's text or paths", hasText: false },
    {
      label: 'With text and paths',
      description: 'Can hold secrets: read it before you share it',
      hasText: true,
    },
  ];
  const content = await vscode.window.showQuickPick(contents, { title: 'What should the report hold?' });
  return content?.hasText;
}

function chooseTarget(format: ExportChoice['format']): Thenable<vscode.Uri | undefined> {
  const { name, extension } = EXPORT_FORMATS[format];
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  return vscode.window.showSaveDialog({
    defaultUri: folder && vscode.Uri.joinPath(folder, `context-report.${extension}`),
    filters: { [name]: [extension] },
  });
}
