import * as vscode from 'vscode';
import { formatTokens } from '../../core/model/display';
import { costWords } from '../../core/model/prompt-display';
import type { PromptFileView } from '../../core/model/prompts';
import type { PromptChecker } from './checker';
import { rangeOf } from './diagnostics';
import { showsSizes } from './sizes';

/** Draws a dashed line above the value at which a stable prefix ends. */
export function registerPrefixMarks(checker: PromptChecker): vscode.Disposable {
  const color = new vscode.ThemeColor('editorCodeLens.foreground');
  const type = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: color,
    borderStyle: 'dashed',
    borderWidth: '1px 0 0 0',
    after: { color, fontStyle: 'italic', margin: '0 0 0 2em' },
  });
  const marksOf = ({ prefixEnds, basis }: PromptFileView): vscode.DecorationOptions[] =>
    prefixEnds.map((end) => ({
      range: new vscode.Range(rangeOf(end).start, rangeOf(end).start),
      renderOptions: {
        after: { contentText: `stable prefix ends here · ${formatTokens(end.stableTokens, basis)} tokens` },
      },
    }));
  const draw = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const view =
        editor.document.uri.scheme === 'file' && showsSizes() && checker.viewOf(editor.document.fileName);
      editor.setDecorations(type, view ? marksOf(view) : []);
    }
  };
  return vscode.Disposable.from(
    type,
    checker.onDidCheck(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
  );
}

/** Shows the tokens of the active prompt file, or why prompts are not being checked. */
export function registerPromptStatus(checker: PromptChecker): vscode.Disposable {
  const item = vscode.window.createStatusBarItem(
    'contextProfiler.prompt',
    vscode.StatusBarAlignment.Right,
    91,
  );
  item.name = 'Prompt tokens';
  item.command = 'contextProfiler.panel.focus';
  const update = (): void => {
    const view = checker.viewOf(vscode.window.activeTextEditor?.document.fileName ?? '');
    if (checker.failure !== undefined) {
      item.text = '$(warning) Prompts not all checked';
      item.tooltip = checker.failure;
    } else if (view?.sizes.some(({ share }) => share === null)) {
      item.text = `$(layers) ${formatTokens(view.tokens, view.basis)} tokens`;
      item.tooltip = `This file, ${view.basis} for ${view.model}. ${costWords(view.tokens, view.rates)}`;
    } else return item.hide();
    item.show();
  };
  return vscode.Disposable.from(
    item,
    checker.onDidCheck(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
