import { basename } from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../core/basics/input-error';
import { CLIENT_NAMES } from '../core/model/clients';
import type { AgentAdjustment } from '../core/model/policy';
import type { FileChange, SettingsPlan } from '../core/views/apply';
import { messageOf } from '../protocol/rpc';
import type { EngineClient } from './engine-client';
import { withoutLinks } from './inert-text';
import { registerAll } from './register-commands';

const SCHEME = 'context-profiler-settings';
const AGENTS_WITH_HOOK = ['claude-code', 'codex'] as const;

/** The commands that change an agent's settings. Each tells whether it did. */
export function registerApplyCommands(engine: EngineClient): vscode.Disposable {
  const diffs = new Diffs();
  const apply = (change: AgentAdjustment): Promise<boolean> =>
    inTrustedFolder(async (folder) => {
      const plan = await engine.request('planSettings', {
        agent: change.agent,
        adjustment: change.adjustment,
        folder,
      });
      if (plan.files.length > 0 && !(await diffs.showWhile(plan.files, () => ask(plan)))) return false;
      await engine.request('applySettings', plan);
      if (plan.files.length === 0) void tell('The settings already say this.');
      else
        void tell("Written. It holds from the agent's next start.", 'Undo').then(
          (answer) => answer === 'Undo' && undo(folder),
        );
      return true;
    });
  const undo = (known?: string): Promise<boolean> =>
    inTrustedFolder(async (folder) => {
      void tell(`Undone: ${(await engine.request('undoSettings', { folder })).title}.`);
      return true;
    }, known);
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, diffs),
    registerAll({
      applyChange: apply,
      undoChange: () => undo(),
      async restateRules() {
        const agents = AGENTS_WITH_HOOK.map((id) => ({ id, label: CLIENT_NAMES[id] }));
        const agent = await vscode.window.showQuickPick(agents, {
          title: 'Say your rules again after each compaction, in',
        });
        return agent !== undefined && apply({ agent: agent.id, adjustment: { restate: true } });
      },
    }),
  );
}

function tell(message: string, ...answers: string[]): Thenable<string | undefined> {
  return vscode.window.showInformationMessage(withoutLinks(message), ...answers);
}

/** Not in a dialog, which would hide the diff. */
async function ask({ title, files, notes }: SettingsPlan): Promise<boolean> {
  const names = files.map(({ file }) => vscode.workspace.asRelativePath(file)).join(' and ');
  return (
    (await tell([`${title}: write this to ${names}?`, ...notes].join(' '), 'Write', 'Cancel')) === 'Write'
  );
}

async function inTrustedFolder(act: (folder: string) => Promise<boolean>, known?: string): Promise<boolean> {
  try {
    if (!vscode.workspace.isTrusted)
      throw new InputError("Changing an agent's settings needs a trusted workspace.");
    const folder = known ?? (await chooseFolder())?.uri.fsPath;
    return folder !== undefined && (await act(folder));
  } catch (error) {
    void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
    return false;
  }
}

async function chooseFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const [first, second] = vscode.workspace.workspaceFolders ?? [];
  if (!first)
    throw new InputError("Open the project's folder first: the settings are changed for one project.");
  return second
    ? vscode.window.showWorkspaceFolderPick({ placeHolder: 'The project whose settings are to change' })
    : first;
}

/** Holds the two texts of each file only while they are shown. */
class Diffs implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private count = 0;

  provideTextDocumentContent({ query }: vscode.Uri): string {
    return this.texts.get(query) ?? '';
  }

  async showWhile(files: FileChange[], decide: () => Promise<boolean>): Promise<boolean> {
    const own = new Set<string>();
    const uriOf = (file: string, text: string | null): vscode.Uri => {
      const query = String(++this.count);
      own.add(query);
      this.texts.set(query, text ?? '');
      return vscode.Uri.from({ scheme: SCHEME, path: `/${basename(file)}`, query });
    };
    for (const { file, before, after } of files) {
      const title = `${vscode.workspace.asRelativePath(file)}: proposed change`;
      await vscode.commands.executeCommand('vscode.diff', uriOf(file, before), uriOf(file, after), title, {
        preview: false,
      });
    }
    const answer = await decide();
    const isOwn = ({ input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputTextDiff &&
      input.modified.scheme === SCHEME &&
      own.has(input.modified.query);
    await vscode.window.tabGroups.close(
      vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isOwn)),
    );
    for (const query of own) this.texts.delete(query);
    return answer;
  }
}
