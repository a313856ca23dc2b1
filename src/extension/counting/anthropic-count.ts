import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { AnthropicAccess, CountResult } from '../../core/views/counting';
import { describeCount } from '../../core/wording/counting';
import { InputError } from '../../core/basics/input-error';
import { messageOf } from '../../protocol/rpc';
import { activeFile } from '../active-file';
import { askForKey, forgetAccess, requestAccess } from './anthropic-access';
import type { EngineClient } from '../engine-client';
import { withoutLinks } from '../inert-text';
import { registerAll } from '../register-commands';
import { selectedText } from './selection-count';
import { settingsOrigin } from '../settings';
import type { ShownTrace } from '../traces/shown-trace';
import type { PanelTarget } from '../panel/panel-target';

/** What the command would send. */
export interface CountTarget {
  name: string;
  count(access: AnthropicAccess, token: vscode.CancellationToken): Promise<CountResult>;
}

/** Undefined where the file is no prompt. */
export type PromptTargetOf = (document: vscode.TextDocument) => Promise<CountTarget | undefined>;

export function registerAnthropicCount(
  context: vscode.ExtensionContext,
  engine: EngineClient,
  target: PanelTarget,
  promptTargetOf: PromptTargetOf,
): vscode.Disposable {
  const run = async (): Promise<void> => {
    try {
      await countTarget(await targetOf(engine, target.trace, promptTargetOf), context);
    } catch (error) {
      void vscode.window.showWarningMessage(withoutLinks(messageOf(error)));
    }
  };
  return registerAll({ countWithAnthropic: run, forgetAnthropicKey: () => forgetAccess(context) });
}

/** The selection, or else the call or the prompt that the active file shows, or else that file's text. */
async function targetOf(
  engine: EngineClient,
  trace: ShownTrace | undefined,
  promptTargetOf: PromptTargetOf,
): Promise<CountTarget> {
  const editor = vscode.window.activeTextEditor;
  const selection = editor ? selectedText(editor) : '';
  const file = activeFile();
  if (!selection && file !== undefined && (await engine.request('isTrace', { file }).catch(() => false)))
    return callTarget(file, trace);
  const prompt = !selection && editor && (await promptTargetOf(editor.document));
  if (prompt) return prompt;
  if (!editor) throw new InputError('Open a prompt file or a request first.');
  const { document } = editor;
  const params = { text: selection || document.getText(), ...settingsOrigin(document.fileName) };
  return {
    name: selection ? 'the selection' : basename(document.fileName),
    count: (access, token) => engine.request('countText', { ...params, access }, token),
  };
}

async function callTarget(file: string, trace: ShownTrace | undefined): Promise<CountTarget> {
  const state = trace?.file === file ? trace.state : undefined;
  if (!trace || state?.status !== 'ready')
    throw new InputError('Wait until the panel shows this trace, or unpin it.');
  const { at } = state;
  const { basis, callCount } = await trace.query('call', { at });
  if (basis !== 'estimated')
    throw new InputError(`This call's size is already ${basis}, so nothing was sent.`);
  return {
    name: callCount > 1 ? `call ${at.call + 1} of ${basename(file)}` : basename(file),
    count: (access, token) => trace.count(at, access, token),
  };
}

async function countTarget(target: CountTarget, context: vscode.ExtensionContext): Promise<void> {
  const access = await requestAccess(context, target.name);
  if (!access) return;
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Counting with Anthropic',
    cancellable: true,
  };
  const result = await vscode.window.withProgress(options, (_progress, token) => target.count(access, token));
  const message = withoutLinks(`${result.problem ?? ''} ${describeCount(target.name, result)}`.trim());
  if (!result.problem) return void vscode.window.showInformationMessage(message);
  const choices = result.isKeyRefused ? ['Enter Another Key'] : [];
  if ((await vscode.window.showWarningMessage(message, ...choices)) && (await askForKey(context)))
    await countTarget(target, context);
}
