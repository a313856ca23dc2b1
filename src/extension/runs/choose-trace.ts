import * as vscode from 'vscode';
import { formatAge } from '../../core/wording/quantities';
import { withoutIcons } from '../inert-text';
import type { RunStore } from './run-store';

export async function browseForTrace(title: string): Promise<vscode.Uri | undefined> {
  return (await vscode.window.showOpenDialog({ title, canSelectMany: false }))?.[0];
}

/** Offers this workspace's runs. Where it has none, it goes straight to the file dialog. */
export async function chooseTrace(
  title: string,
  runs: RunStore,
  exceptFile?: string,
): Promise<vscode.Uri | undefined> {
  const items = (await runs.newest())
    .filter(({ file }) => file !== exceptFile)
    .map(({ file, title: label, agent, modifiedMs }) => ({
      label: withoutIcons(label),
      description: `${formatAge(Date.now() - modifiedMs)} · ${agent}`,
      file,
    }));
  const browse = { label: '$(folder-opened) Browse…', file: undefined };
  const picked =
    items.length === 0 ? browse : await vscode.window.showQuickPick([...items, browse], { title });
  if (!picked) return undefined;
  return picked.file === undefined ? browseForTrace(title) : vscode.Uri.file(picked.file);
}
