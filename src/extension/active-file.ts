import * as vscode from 'vscode';

/** The file in the active tab. Tabs know it even where it is too large for extensions to see as a document. */
export function activeFile(): string | undefined {
  return fileOf(vscode.window.tabGroups.activeTabGroup.activeTab);
}

export function isOpenInTab(file: string): boolean {
  return vscode.window.tabGroups.all.some(({ tabs }) => tabs.some((tab) => fileOf(tab) === file));
}

export function onActiveFileChanged(listener: () => void): vscode.Disposable {
  let last = activeFile();
  const check = (): void => {
    if (activeFile() === last) return;
    last = activeFile();
    listener();
  };
  const { tabGroups } = vscode.window;
  return vscode.Disposable.from(tabGroups.onDidChangeTabs(check), tabGroups.onDidChangeTabGroups(check));
}

function fileOf(tab: vscode.Tab | undefined): string | undefined {
  const input = tab?.input;
  const hasFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom;
  return hasFile && input.uri.scheme === 'file' ? input.uri.fsPath : undefined;
}
