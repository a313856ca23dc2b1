import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { CLIENT_IDS } from '../../core/model/clients';
import { SETTINGS_FILE_NAME } from '../../core/model/settings';
import type { PromptChoice, PromptFinding, ServerView } from '../../core/views/prompts';
import { messageOf } from '../../protocol/rpc';
import type { EngineClient } from '../engine-client';
import { withoutLinks } from '../inert-text';
import { registerAll } from '../register-commands';
import type { PanelTarget } from '../panel/panel-target';
import type { PromptChecker } from './checker';

export interface PromptServices {
  extensionUri: vscode.Uri;
  engine: EngineClient;
  checker: PromptChecker;
  target: PanelTarget;
}

/** Lenses, fixes and the panel call these. None is in the command palette. */
export function registerPromptCommands(services: PromptServices): vscode.Disposable {
  return registerAll({
    explainRule: (rule: string) => explainRule(services, rule),
    silenceFinding: (finding: PromptFinding) => silenceFinding(services, finding),
    measureServer: (server: ServerView) => measureServer(services, server),
    choosePrompt: (choice: PromptChoice) => choosePrompt(services, choice),
  });
}

async function explainRule({ extensionUri }: PromptServices, rule: string): Promise<void> {
  const page = vscode.Uri.joinPath(extensionUri, 'docs', 'prompts.md').with({ fragment: rule });
  await vscode.commands.executeCommand('markdown.showPreviewToSide', page);
}

async function silenceFinding({ engine, checker }: PromptServices, finding: PromptFinding): Promise<void> {
  await checker.settled();
  const settings = vscode.workspace.textDocuments.filter(({ fileName }) =>
    fileName.endsWith(SETTINGS_FILE_NAME),
  );
  const open = settings.map((own) => ({ file: own.fileName, text: own.isDirty ? own.getText() : undefined }));
  const silenced = await engine
    .request('silenceFinding', { finding, open })
    .catch((error: unknown) => void vscode.window.showWarningMessage(withoutLinks(messageOf(error))));
  if (!silenced) return;
  const { file, text } = silenced;
  const uri = vscode.Uri.file(file);
  if (!existsSync(file)) await vscode.workspace.fs.writeFile(uri, new Uint8Array());
  const document = await vscode.workspace.openTextDocument(uri);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  if (await vscode.workspace.applyEdit(edit)) await document.save();
  checker.schedule(0);
}

async function measureServer(
  { engine, checker }: PromptServices,
  { name, key, launch }: ServerView,
): Promise<void> {
  // A notification turns some text into links, and the name comes from the repository.
  const shownName = name.replace(/[^\p{L}\p{N} ._-]/gu, '?');
  if (!vscode.workspace.isTrusted) {
    const words = 'Measuring starts the server, which needs a trusted workspace.';
    if (await vscode.window.showWarningMessage(words, 'Manage Trust'))
      await vscode.commands.executeCommand('workbench.trust.manage');
    return;
  }
  const detail = `${launch}\n\nIt is asked for its tools. None of them is called.`;
  if (
    !(await vscode.window.showWarningMessage(
      `Measure the MCP server “${shownName}”?`,
      { modal: true, detail },
      'Run',
    ))
  )
    return;
  const progress = {
    location: vscode.ProgressLocation.Notification,
    title: `Asking ${shownName} for its tools`,
    cancellable: true,
  };
  await vscode.window.withProgress(progress, async (_, token) => {
    try {
      await engine.request('measureServer', { key }, token);
      checker.schedule(0);
    } catch (error) {
      const cause = withoutLinks(messageOf(error));
      if (!token.isCancellationRequested)
        void vscode.window.showErrorMessage(`${shownName} was not measured. ${cause}`);
    }
  });
}

/** An empty model asks for one. Another client starts with its own usual model. */
async function choosePrompt({ checker, target }: PromptServices, choice: PromptChoice): Promise<void> {
  const state = target.trace?.state;
  const shown = state?.status === 'ready' ? state.trace.prompt : undefined;
  const { choices } = checker;
  const client = CLIENT_IDS.find((id) => id === choice.client);
  const model =
    choice.model === ''
      ? await vscode.window.showInputBox({ prompt: 'The id of a model', value: shown?.model })
      : choice.model;
  if (client) choices.startUp = { client };
  else if (model && shown?.client) choices.startUp = { client: shown.client, model: String(model).trim() };
  else if (model) choices.promptModel = String(model).trim();
  checker.schedule(0);
}
