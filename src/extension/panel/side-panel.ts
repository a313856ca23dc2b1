import * as vscode from 'vscode';
import { hasStatusItem } from '../settings';
import type { SourceOpener } from '../traces/source-opener';
import type { PanelTarget } from './panel-target';
import { bridge } from '../traces/view-bridge';
import { loadPage, pageLoaded } from '../webview-page';

const VIEW_ID = 'contextProfiler.panel';
const INTRODUCED_KEY = 'hasShownPanel';
const OPENED_KEY = 'hasOpenedPanel';

export function registerSidePanel(
  context: vscode.ExtensionContext,
  target: PanelTarget,
  sources: SourceOpener,
): vscode.Disposable {
  let panel: vscode.WebviewView | undefined;
  const noteVisibility = (): void => {
    const isPanelVisible = panel?.visible === true;
    const isShown = isPanelVisible || hasStatusItem();
    // Until the panel is first opened, nothing searches the agents' folders.
    const wasOpened = [OPENED_KEY, INTRODUCED_KEY].some((key) => context.globalState.get(key, false));
    target.setVisibility({ isShown, isPanelVisible, followsRuns: isShown && wasOpened });
  };
  noteVisibility();
  const provider = vscode.window.registerWebviewViewProvider(VIEW_ID, {
    resolveWebviewView(view) {
      const connection = bridge(view.webview, { target, sources, sourceColumn: vscode.ViewColumn.Active });
      panel = view;
      void context.globalState.update(OPENED_KEY, true);
      noteVisibility();
      view.onDidChangeVisibility(noteVisibility);
      view.onDidDispose(() => {
        connection.dispose();
        panel = undefined;
        noteVisibility();
      });
      loadPage(view.webview, context.extensionUri, 'panel');
    },
  });
  // The panel opens by itself once, on the first trace, so that a new user finds it.
  const introduction = target.onDidChange(() => {
    const state = target.trace?.state;
    if (state?.status !== 'ready' || state.trace.prompt || context.globalState.get(INTRODUCED_KEY)) return;
    void context.globalState.update(INTRODUCED_KEY, true);
    void revealSidePanel();
  });
  return vscode.Disposable.from(
    provider,
    introduction,
    vscode.workspace.onDidChangeConfiguration(noteVisibility),
  );
}

export async function revealSidePanel(): Promise<void> {
  await pageLoaded();
  await vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
}
