import * as vscode from 'vscode';
import { SETTINGS_FILE_NAME } from '../core/model/settings';
import type { SettingsOrigin } from '../protocol/engine';
import { onRuleChoicesChanged, ruleChoices } from './rule-choices';

export const SECTION = 'contextProfiler';

export function configuration(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration(SECTION);
}

/** Where this workspace's runs are looked for. */
export function runPlaces(storageUri: vscode.Uri | undefined): {
  folders: string[];
  runFolders: unknown;
  editorStorage?: string;
} {
  return {
    folders: (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
    runFolders: configuration().get('runFolders'),
    editorStorage: storageUri?.fsPath,
  };
}

/** The engine checks the values, and lays the workspace's `.ctxprof.json` over them. */
export function settingsOrigin(file: string): SettingsOrigin {
  const folder =
    vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file)) ?? vscode.workspace.workspaceFolders?.[0];
  return {
    folder: folder?.uri.fsPath,
    editorSettings: {
      models: configuration().get('models'),
      position: configuration().get('position'),
      instructions: ruleChoices(),
    },
  };
}

export function hasStatusItem(): boolean {
  return configuration().get('statusBar', true);
}

export function onSettingsChanged(listener: () => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(`**/${SETTINGS_FILE_NAME}`);
  return vscode.Disposable.from(
    watcher,
    onRuleChoicesChanged(listener),
    watcher.onDidChange(listener),
    watcher.onDidCreate(listener),
    watcher.onDidDelete(listener),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SECTION) && listener()),
  );
}
