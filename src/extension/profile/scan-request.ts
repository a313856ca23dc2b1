import * as vscode from 'vscode';
import type { ProfileChoice } from '../../core/views/profile-view';
import type { ScanRequest } from '../../protocol/profile';
import { SECTION, settingsOrigin } from '../settings';

export function scanRequestOf(choice: ProfileChoice, storageUri: vscode.Uri | undefined): ScanRequest {
  const configuration = vscode.workspace.getConfiguration(SECTION);
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  return {
    ...settingsOrigin(folders[0] ?? ''),
    choice,
    folders,
    runFolders: configuration.get('runFolders'),
    editorStorage: storageUri?.fsPath,
    usesIndex: configuration.get('profile.index', true),
  };
}
