import * as vscode from 'vscode';
import { ANTHROPIC_URL, type AnthropicAccess } from '../../core/views/counting';
import { InputError } from '../../core/basics/input-error';
import { configuration, SECTION } from '../settings';

const KEY_SECRET = 'anthropicApiKey';
const AGREED_HOST = 'anthropicAgreedHost';

/** Asks for what is missing: the user's leave to send text, then a key. Undefined where they decline. */
export async function requestAccess(
  context: vscode.ExtensionContext,
  what: string,
): Promise<AnthropicAccess | undefined> {
  if (!vscode.workspace.isTrusted)
    throw new InputError(
      'Counting with Anthropic sends text over the network, so it needs a trusted workspace.',
    );
  // A machine setting, so that a repository cannot send the key or a prompt elsewhere.
  const baseUrl = configuration().get<string>('anthropic.baseUrl') || ANTHROPIC_URL;
  const host = URL.canParse(baseUrl) && new URL(baseUrl).host;
  if (!host) throw new InputError(`The setting ${SECTION}.anthropic.baseUrl is not a URL.`);
  if (!(await hasLeave(context, host, what))) return undefined;
  const apiKey = (await context.secrets.get(KEY_SECRET)) ?? (await askForKey(context));
  const cacheFolder = vscode.Uri.joinPath(context.globalStorageUri, 'counts').fsPath;
  return apiKey ? { apiKey, baseUrl, cacheFolder } : undefined;
}

async function hasLeave(
  { globalState }: vscode.ExtensionContext,
  host: string,
  what: string,
): Promise<boolean> {
  if (globalState.get(AGREED_HOST) === host) return true;
  const detail =
    'Anthropic counts its tokens for free, with your API key. Text is sent only when you run this command.';
  const answer = await vscode.window.showWarningMessage(
    `Send ${what} to ${host}?`,
    { modal: true, detail },
    'Send',
    'Always Send',
  );
  if (answer === 'Always Send') await globalState.update(AGREED_HOST, host);
  return answer !== undefined;
}

export async function askForKey({ secrets }: vscode.ExtensionContext): Promise<string | undefined> {
  const prompt = "Your Anthropic API key. It is kept in the editor's secret storage.";
  const apiKey = (await vscode.window.showInputBox({ prompt, password: true, ignoreFocusOut: true }))?.trim();
  if (apiKey) await secrets.store(KEY_SECRET, apiKey);
  return apiKey;
}

/** The next count asks for both again. */
export async function forgetAccess({ secrets, globalState }: vscode.ExtensionContext): Promise<void> {
  await secrets.delete(KEY_SECRET);
  await globalState.update(AGREED_HOST, undefined);
  void vscode.window.showInformationMessage(
    'The Anthropic API key is forgotten, and the next count asks before it sends.',
  );
}
