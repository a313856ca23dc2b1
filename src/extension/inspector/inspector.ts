import * as vscode from 'vscode';
import { InspectorGroup } from './inspector-group';
import type { ShownTrace } from '../traces/shown-trace';
import type { SourceOpener } from '../traces/source-opener';
import type { TraceStore } from '../traces/trace-store';
import { bridge, type ViewTarget } from '../traces/view-bridge';
import { loadPage } from '../webview-page';

const INSPECTOR = 'contextProfiler.inspector';

export function inspect(uri: vscode.Uri): Thenable<unknown> {
  return vscode.commands.executeCommand('vscode.openWith', uri, INSPECTOR, { preview: false });
}

/** A read-only custom editor. The engine reads the file, so the document is only its address. */
export function registerInspector(
  { extensionUri }: vscode.ExtensionContext,
  store: TraceStore,
  sources: SourceOpener,
): vscode.Disposable {
  const groups = new WeakMap<ShownTrace, InspectorGroup>();
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose() {} }),
    resolveCustomEditor({ uri }, panel) {
      // A file of another scheme, such as an old version from git, is not the file on disk at its path.
      if (uri.scheme !== 'file') throw new Error('The inspector opens only files on disk.');
      const lease = store.lease(uri.fsPath);
      const group = groups.get(lease.trace) ?? new InspectorGroup(lease.trace);
      groups.set(lease.trace, group);
      const target = joinGroup(panel, lease.trace, group);
      const connection = bridge(panel.webview, {
        target,
        sources,
        sourceColumn: vscode.ViewColumn.Beside,
      });
      panel.onDidDispose(() => vscode.Disposable.from(connection, lease).dispose());
      loadPage(panel.webview, extensionUri, 'inspector');
    },
  };
  return vscode.Disposable.from(
    vscode.window.registerCustomEditorProvider(INSPECTOR, provider, {
      supportsMultipleEditorsPerDocument: true,
    }),
    announceTraceFiles(store),
  );
}

function joinGroup(panel: vscode.WebviewPanel, trace: ShownTrace, group: InspectorGroup): ViewTarget {
  // A panel that has been disposed throws when it is asked for its column.
  const tab = { viewColumn: panel.viewColumn };
  group.add(tab);
  panel.onDidChangeViewState(() => {
    tab.viewColumn = panel.viewColumn;
    if (panel.active) group.lead(tab);
  });
  panel.onDidDispose(() => group.remove(tab));
  return {
    trace,
    onDidChange: trace.onDidChange,
    get ownPosition() {
      return group.positionOf(tab);
    },
    lead: () => group.lead(tab),
  };
}

/** Lets the editor's title offer the inspector on a `.json` file once it has proved to be a trace. */
function announceTraceFiles(store: TraceStore): vscode.Disposable {
  let announced = '';
  return store.onDidChange(() => {
    const files = store.traces.filter(({ state }) => state.status === 'ready').map(({ file }) => file);
    if (files.join('\n') === announced) return;
    announced = files.join('\n');
    void vscode.commands.executeCommand('setContext', 'contextProfiler.traceFiles', files);
  });
}
