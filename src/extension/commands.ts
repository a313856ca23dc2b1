import * as vscode from 'vscode';
import { browseForTrace } from './runs/choose-trace';
import { inspect } from './inspector/inspector';
import { registerAll } from './register-commands';
import type { RunStore } from './runs/run-store';
import { revealSidePanel } from './panel/side-panel';
import type { PanelTarget } from './panel/panel-target';

const EXAMPLE_PATH = 'media/examples/invoice-rounding.jsonl';

export function registerCommands(
  extensionUri: vscode.Uri,
  target: PanelTarget,
  runs: RunStore,
): vscode.Disposable {
  const show = async (uri: vscode.Uri | undefined): Promise<void> => {
    if (!uri) return;
    target.choose(uri.fsPath);
    await revealSidePanel();
  };
  const showBoth = async (uri: vscode.Uri): Promise<void> => {
    await inspect(uri);
    target.showOpened(uri.fsPath);
    await revealSidePanel();
  };
  const example = vscode.Uri.file(vscode.Uri.joinPath(extensionUri, EXAMPLE_PATH).fsPath);
  const commands: Record<string, (uri?: vscode.Uri) => unknown> = {
    openTrace: async (uri) => show(uri ?? (await browseForTrace('Open a trace'))),
    async openFolder() {
      const options = { title: 'Open a folder of requests', canSelectFolders: true, canSelectFiles: false };
      await show((await vscode.window.showOpenDialog(options))?.[0]);
    },
    openExample: () => showBoth(example),
    async inspectNewest() {
      const [newest] = await runs.newest();
      if (!newest)
        void vscode.window.showInformationMessage(
          'No agent has run in this folder yet, so this is a made-up example.',
        );
      await showBoth(newest ? vscode.Uri.file(newest.file) : example);
    },
    followNewest: () => target.followNewest(),
    pin: () => target.pin(true),
    unpin: () => target.pin(false),
  };
  return registerAll(commands);
}
