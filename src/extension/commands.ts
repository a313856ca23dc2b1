import * as vscode from 'vscode';
import { revealSidePanel } from './side-panel';
import type { Subject } from './subject';

const EXAMPLE_PATH = 'media/examples/invoice-rounding.jsonl';

export async function chooseTrace(title: string): Promise<vscode.Uri | undefined> {
  return (await vscode.window.showOpenDialog({ title, canSelectMany: false }))?.[0];
}

export function registerCommands(extensionUri: vscode.Uri, subject: Subject): vscode.Disposable {
  const show = async (uri: vscode.Uri | undefined): Promise<void> => {
    if (!uri) return;
    subject.choose(uri.fsPath);
    await revealSidePanel();
  };
  const commands: Record<string, (uri?: vscode.Uri) => unknown> = {
    openTrace: async (uri) => show(uri ?? (await chooseTrace('Open a trace'))),
    async openFolder() {
      const options = { title: 'Open a folder of requests', canSelectFolders: true, canSelectFiles: false };
      await show((await vscode.window.showOpenDialog(options))?.[0]);
    },
    openExample: () => show(vscode.Uri.joinPath(extensionUri, EXAMPLE_PATH)),
    followNewest: () => subject.followNewest(),
    pin: () => subject.pin(true),
    unpin: () => subject.pin(false),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`contextProfiler.${name}`, run),
    ),
  );
}
