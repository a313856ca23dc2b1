import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { AnthropicAccess, CountResult } from '../core/model/counting';
import { formatWholeTokens } from '../core/model/display';
import { InputError } from '../core/model/input-error';
import { messageOf } from '../protocol/rpc';
import { activeFile } from './active-file';
import { askForKey, forgetAccess, requestAccess } from './anthropic-access';
import type { EngineClient } from './engine-client';
import { selectedText } from './selection-count';
import { settingsOrigin } from './settings';
import type { ShownTrace } from './shown-trace';
import type { Subject } from './subject';

/** What the command would send. */
interface Target {
  name: string;
  count(access: AnthropicAccess, token: vscode.CancellationToken): Promise<CountResult>;
}

export function registerAnthropicCount(
  context: vscode.ExtensionContext,
  engine: EngineClient,
  subject: Subject,
): vscode.Disposable {
  const run = async (): Promise<void> => {
    try {
      await countTarget(await targetOf(engine, subject.trace), context);
    } catch (error) {
      void vscode.window.showWarningMessage(inert(messageOf(error)));
    }
  };
  return vscode.Disposable.from(
    vscode.commands.registerCommand('contextProfiler.countWithAnthropic', run),
    vscode.commands.registerCommand('contextProfiler.forgetAnthropicKey', () => forgetAccess(context)),
  );
}

/** The selection, or else the request that the panel shows of the active file, or else that file's text. */
async function targetOf(engine: EngineClient, trace: ShownTrace | undefined): Promise<Target> {
  const editor = vscode.window.activeTextEditor;
  const selection = editor ? selectedText(editor) : '';
  const file = activeFile();
  if (!selection && file !== undefined && (await engine.request('isTrace', { file }).catch(() => false)))
    return callTarget(engine, file, trace);
  if (!editor) throw new InputError('Open a prompt file or a request first.');
  const { document } = editor;
  const params = { text: selection || document.getText(), ...settingsOrigin(document.fileName) };
  return {
    name: selection ? 'the selection' : basename(document.fileName),
    count: (access, token) => engine.request('countText', { ...params, access }, token),
  };
}

async function callTarget(
  engine: EngineClient,
  file: string,
  trace: ShownTrace | undefined,
): Promise<Target> {
  const state = trace?.file === file ? trace.state : undefined;
  if (!trace || state?.status !== 'ready')
    throw new InputError('Wait until the panel shows this trace, or unpin it.');
  const { at } = state;
  const { basis, callCount } = await trace.query('call', { at });
  if (basis !== 'estimated')
    throw new InputError(`This call's size is already ${basis}, so nothing was sent.`);
  return {
    name: callCount > 1 ? `call ${at.call + 1} of ${basename(file)}` : basename(file),
    async count(access, token) {
      const result = await engine.request('countCall', { file, at, access }, token);
      await trace.refresh();
      return result;
    },
  };
}

async function countTarget(target: Target, context: vscode.ExtensionContext): Promise<void> {
  const access = await requestAccess(context, target.name);
  if (!access) return;
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Counting with Anthropic',
    cancellable: true,
  };
  const result = await vscode.window.withProgress(options, (_progress, token) => target.count(access, token));
  const message = inert(describe(target.name, result));
  if (!result.problem) return void vscode.window.showInformationMessage(message);
  const choices = result.isKeyRefused ? ['Enter Another Key'] : [];
  if ((await vscode.window.showWarningMessage(message, ...choices)) && (await askForKey(context)))
    await countTarget(target, context);
}

function describe(name: string, { tokens, basis, model, sections, problem }: CountResult): string {
  const parts = Object.entries(sections ?? {}).map(
    ([section, size]) => `${section} ${formatWholeTokens(size, basis)}`,
  );
  const total = `${formatWholeTokens(tokens, basis)} tokens in ${name} for ${model}, ${basis}`;
  return `${problem ? `${problem} ` : ''}${total}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}.`;
}

/** A notification makes links of Markdown, and names come from files. */
function inert(text: string): string {
  return text.replaceAll('](', '] (');
}
