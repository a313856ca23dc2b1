import * as vscode from 'vscode';
import type { InstructionSettings } from '../core/model/settings';
import { preview } from '../core/wording/quantities';
import { withoutIcons } from './inert-text';
import { registerAll } from './register-commands';

// The texts that the user tracks as rules, and the sentences that they dismissed. These quote private messages,
// so they are kept in the editor's own storage for the workspace, and in no file that could be committed.

const STORAGE_KEY = 'ruleChoices';
/** A guess: more than this is a document, and no rule. */
const MOST_TRACKED_CHARS = 2000;
const NONE: InstructionSettings = { track: [], dismiss: [] };

const changes = new vscode.EventEmitter<void>();
let storage: vscode.Memento | undefined;

export const onRuleChoicesChanged = changes.event;

export function ruleChoices(): InstructionSettings {
  return storage?.get(STORAGE_KEY, NONE) ?? NONE;
}

export function registerRuleChoices(workspaceState: vscode.Memento): vscode.Disposable {
  storage = workspaceState;
  return registerAll({ trackRule: trackSelection, editRuleChoices: editChoices });
}

export async function dismissRule(quote: string, isTracked: boolean): Promise<void> {
  const { track, dismiss } = ruleChoices();
  if (!isTracked) return save({ track, dismiss: [...dismiss, quote] });
  if (track.includes(quote)) return save({ track: track.filter((text) => text !== quote), dismiss });
  void vscode.window.showInformationMessage(
    'This text is tracked by .ctxprof.json. Take it out of "instructions" there.',
  );
}

async function save(choices: InstructionSettings): Promise<void> {
  await storage?.update(STORAGE_KEY, choices);
  changes.fire();
}

async function trackSelection(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection) ?? '';
  const given = selected.trim()
    ? selected
    : await vscode.window.showInputBox({ prompt: 'The text to follow through each run as a rule' });
  // A selection in a trace's JSON has its quotation marks and line breaks escaped.
  const isJson = selected !== '' && /\.(?:jsonl?|ndjson|har|traj)$/i.test(editor?.document.fileName ?? '');
  const text = (
    isJson ? given?.replace(/\\(.)/g, (_, letter: string) => (/[nrt]/.test(letter) ? ' ' : letter)) : given
  )
    ?.replace(/\s+/g, ' ')
    .trim();
  if (!text) return;
  if (text.length > MOST_TRACKED_CHARS)
    return void vscode.window.showWarningMessage(`Select at most ${MOST_TRACKED_CHARS} characters to track.`);
  const { track, dismiss } = ruleChoices();
  await save({ track: [...new Set([...track, text])], dismiss: dismiss.filter((quote) => quote !== text) });
  void vscode.window.showInformationMessage(
    'The text is tracked. The Rules tab of a run shows where it stands.',
  );
}

async function editChoices(): Promise<void> {
  const choices = ruleChoices();
  const items = (['track', 'dismiss'] as const).flatMap((list) =>
    choices[list].map((text) => ({
      list,
      text,
      label: withoutIcons(preview(text)),
      description: list === 'track' ? 'tracked' : 'not a rule',
    })),
  );
  if (items.length === 0)
    return void vscode.window.showInformationMessage('No text is tracked or dismissed in this workspace.');
  const chosen = await vscode.window.showQuickPick(items, {
    canPickMany: true,
    placeHolder: 'Choose the ones to forget',
  });
  const rest = (list: 'track' | 'dismiss'): string[] =>
    items.filter((item) => item.list === list && !chosen?.includes(item)).map(({ text }) => text);
  if (chosen?.length) await save({ track: rest('track'), dismiss: rest('dismiss') });
}
