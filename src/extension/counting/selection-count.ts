import * as vscode from 'vscode';
import { formatTokens, formatWholeTokens } from '../../core/wording/quantities';
import type { EngineClient } from '../engine-client';
import { onSettingsChanged, settingsOrigin } from '../settings';

/** Dragging a selection changes it many times a second. */
const SETTLE_MS = 150;
/** Copying more than this to the engine would be felt in the editor. */
const MOST_CHARS = 4_000_000;

/** Shows the tokens of the selected text in the status bar. */
export function registerSelectionCount(engine: EngineClient): vscode.Disposable {
  const item = vscode.window.createStatusBarItem(
    'contextProfiler.selection',
    vscode.StatusBarAlignment.Right,
    92,
  );
  item.name = 'Tokens in the selection';
  let timer: NodeJS.Timeout | undefined;
  let latestChange = 0;
  const update = async (editor: vscode.TextEditor): Promise<void> => {
    const change = latestChange;
    const shown = await describe(editor, engine).catch(() => undefined);
    if (change !== latestChange) return;
    if (!shown) return item.hide();
    Object.assign(item, shown);
    item.show();
  };
  const schedule = (): void => {
    latestChange++;
    clearTimeout(timer);
    const editor = vscode.window.activeTextEditor;
    if (editor?.selections.some(({ isEmpty }) => !isEmpty))
      timer = setTimeout(() => void update(editor), SETTLE_MS);
    else item.hide();
  };
  // Text may have been selected before the extension started, as it is after a reload.
  schedule();
  return vscode.Disposable.from(
    item,
    vscode.window.onDidChangeTextEditorSelection(schedule),
    vscode.window.onDidChangeActiveTextEditor(schedule),
    onSettingsChanged(schedule),
    { dispose: () => clearTimeout(timer) },
  );
}

/** Empty where nothing is selected. */
export function selectedText({ document, selections }: vscode.TextEditor): string {
  return selections.flatMap((selection) => (selection.isEmpty ? [] : document.getText(selection))).join('\n');
}

async function describe(
  editor: vscode.TextEditor,
  engine: EngineClient,
): Promise<{ text: string; tooltip: string } | undefined> {
  const { document, selections } = editor;
  const chars = selections.reduce(
    (sum, { start, end }) => sum + document.offsetAt(end) - document.offsetAt(start),
    0,
  );
  if (chars > MOST_CHARS) return undefined;
  const params = { text: selectedText(editor), ...settingsOrigin(document.fileName) };
  const { tokens, basis, model } = await engine.request('countText', params);
  const unit = tokens === 1 ? 'token' : 'tokens';
  return {
    text: `${formatTokens(tokens, basis)} ${unit} selected`,
    tooltip: `${formatWholeTokens(tokens, basis)} ${unit} for ${model}, ${basis}`,
  };
}
