import * as vscode from 'vscode';
import type { SourceOpener } from './source-opener';
import type { Subject } from './subject';
import { bridge } from './view-bridge';
import { loadPage } from './webview-page';

const VIEW_ID = 'contextProfiler.panel';
const INTRODUCED_KEY = 'hasShownPanel';

export function registerSidePanel(
  context: vscode.ExtensionContext,
  subject: Subject,
  sources: SourceOpener,
): vscode.Disposable {
  const provider = vscode.window.registerWebviewViewProvider(VIEW_ID, {
    resolveWebviewView(view) {
      const connection = bridge(view.webview, { subject, sources, sourceColumn: vscode.ViewColumn.Active });
      view.onDidDispose(() => connection.dispose());
      loadPage(view.webview, context.extensionUri, 'panel');
    },
  });
  // The panel opens by itself once, on the first trace, so that a new user finds it.
  const introduction = subject.onDidChange(() => {
    const state = subject.trace?.state;
    if (state?.status !== 'ready' || state.trace.prompt || context.globalState.get(INTRODUCED_KEY)) return;
    void context.globalState.update(INTRODUCED_KEY, true);
    void revealSidePanel();
  });
  return vscode.Disposable.from(provider, introduction);
}

export async function revealSidePanel(): Promise<void> {
  await vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
}
