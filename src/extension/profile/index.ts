import * as vscode from 'vscode';
import type { ProfileItem } from '../../core/views/profile';
import { LENS_DAYS, type ProfileChoice } from '../../core/views/profile-view';
import { plural } from '../../core/wording/quantities';
import { EngineClient } from '../engine-client';
import { registerAll } from '../register-commands';
import { onSettingsChanged } from '../settings';
import type { TraceStore } from '../traces/trace-store';
import { loadPage } from '../webview-page';
import type { LensStore } from './lens-store';
import { bridgeProfile } from './profile-bridge';
import { ShownProfile } from './shown-profile';

const VIEW_TYPE = 'contextProfiler.profile';
const CHOICE_KEY = 'profileChoice';

/** The one tab that shows many runs, and the commands that open it. */
export function registerProfile(
  context: vscode.ExtensionContext,
  store: TraceStore,
  lenses: LensStore,
): vscode.Disposable {
  let open: { panel: vscode.WebviewPanel; shown: ShownProfile } | undefined;
  const adopt = (panel: vscode.WebviewPanel, part: Partial<ProfileChoice>): ShownProfile => {
    const shown = new ShownProfile(context, { ...savedChoice(context), ...part });
    const held = vscode.Disposable.from(
      bridgeProfile(panel.webview, shown, store),
      shown.onDidChange(() => {
        void context.workspaceState.update(CHOICE_KEY, shown.state.choice);
        if (shown.state.status === 'done') lenses.noteProfile();
      }),
      onSettingsChanged(() => void shown.refresh()),
      shown,
    );
    open = { panel, shown };
    panel.onDidDispose(() => {
      open = undefined;
      held.dispose();
    });
    loadPage(panel.webview, context.extensionUri, 'profile');
    return shown;
  };
  const show = (part: Partial<ProfileChoice>): ShownProfile => {
    if (!open)
      return adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Profile of Runs', vscode.ViewColumn.Active),
        part,
      );
    open.panel.reveal();
    open.shown.choose(part);
    // Runs have been added since it was last looked at.
    if (open.shown.state.status !== 'reading') void open.shown.refresh();
    return open.shown;
  };
  return vscode.Disposable.from(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      // A command may have opened a tab before the editor came to restore this one.
      async deserializeWebviewPanel(panel) {
        if (open) panel.dispose();
        else adopt(panel, {});
      },
    }),
    registerAll({
      profile: () => void show({}),
      profileFiles: (uri: vscode.Uri, selected?: vscode.Uri[]) =>
        void show({ scope: 'named', days: null, paths: (selected ?? [uri]).map(({ fsPath }) => fsPath) }),
      showRunsBehind: (subject: ProfileItem) => show({ scope: 'workspace', days: LENS_DAYS }).ask(subject),
      clearIndex: () => clearIndex(context),
    }),
    { dispose: () => open?.shown.dispose() },
  );
}

function savedChoice({ workspaceState }: vscode.ExtensionContext): ProfileChoice {
  const scope = vscode.workspace.workspaceFolders ? 'workspace' : 'all';
  return workspaceState.get<ProfileChoice>(CHOICE_KEY, { scope, paths: [], days: LENS_DAYS });
}

async function clearIndex({ extensionUri }: vscode.ExtensionContext): Promise<void> {
  const engine = new EngineClient(extensionUri, 'profile');
  const count = await engine.request('clearIndex', {}).finally(() => engine.dispose());
  void vscode.window.showInformationMessage(`Deleted ${plural(count, 'file')} from the index of runs.`);
}
