import * as vscode from 'vscode';
import type { RunPlace, RunRef } from '../../core/views/profile';
import type { ProfileAction, ProfileHostApi, ProfileState } from '../../protocol/profile';
import { exportAs } from '../export-command';
import { inspect } from '../inspector/inspector';
import type { TraceStore } from '../traces/trace-store';
import { peerOf } from '../webview-page';
import type { ShownProfile } from './shown-profile';

const ACTIONS: Record<ProfileAction, (shown: ShownProfile) => Promise<void>> = {
  refresh: (shown) => shown.refresh(),
  cancel: (shown) => shown.cancel(),
  export: ({ engine }) =>
    exportAs('html', (hasText, target) => engine.request('exportProfile', { hasText, target })),
  async undo(shown) {
    if (await vscode.commands.executeCommand('contextProfiler.undoChange')) await shown.refresh();
  },
  async chooseFiles(shown) {
    // Windows and Linux have no dialog that takes both files and folders. Files come from the explorer's menu.
    const options = {
      title: 'Profile the runs in',
      canSelectFolders: true,
      canSelectFiles: false,
      canSelectMany: true,
    };
    const uris = await vscode.window.showOpenDialog(options);
    if (uris) shown.choose({ scope: 'named', paths: uris.map(({ fsPath }) => fsPath) });
  },
};

/** Answers the profile's webview, and tells it of each change. */
export function bridgeProfile(
  webview: vscode.Webview,
  shown: ShownProfile,
  store: TraceStore,
): vscode.Disposable {
  const view = peerOf<{ state: ProfileState }>(webview);
  // A webview must not be able to open any file but the runs that it was told of.
  const listed = new Set<string>();
  view.serve<ProfileHostApi>({
    state: () => shown.state,
    choose: ({ scope, days }) => shown.choose({ scope, days }),
    async runsBehind(params) {
      const page = await shown.engine.request('runsBehind', params);
      for (const { of } of page.items) listed.add(of.file);
      return page;
    },
    async openRun(run) {
      const isShown = shown.state.view?.profile.requests.dearest.some(({ of }) => of.file === run.file);
      if (isShown || listed.has(run.file)) await openRun(store, run);
    },
    async apply(change) {
      if (await vscode.commands.executeCommand('contextProfiler.applyChange', change)) await shown.refresh();
    },
    act: ({ action }) => (Object.hasOwn(ACTIONS, action) ? ACTIONS[action](shown) : undefined),
  });
  view.connection.listen();
  return vscode.Disposable.from(
    shown.onDidChange(() => view.emit('state', shown.state)),
    view.connection,
  );
}

async function openRun(
  store: TraceStore,
  { file, run, place }: RunRef & { place?: RunPlace },
): Promise<void> {
  const uri = vscode.Uri.file(file);
  await store.holding(uri, async (trace) => {
    // A second inspector of the file takes the lead when it opens, and with it its own place.
    await inspect(uri);
    if (run !== (trace.selection?.run ?? 1)) trace.showRun(run);
    if (place)
      trace.choose({
        ...place.at,
        tab: place.tab ?? 'blocks',
        askedBlock: { id: place.blockId ?? null, number: Date.now() },
      });
  });
}
