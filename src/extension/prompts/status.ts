import * as vscode from 'vscode';
import { formatTokens } from '../../core/wording/quantities';
import { costWords } from '../../core/wording/prompts';
import type { PromptChecker } from './checker';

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
    } else if (view?.current) {
      const { label, tokens, basis } = view.current;
      item.text = `$(layers) ${formatTokens(tokens, basis)} tokens`;
      item.tooltip = `${label}, ${basis} for ${view.model}. ${costWords(tokens, view.rates)}`;
    } else return item.hide();
    item.show();
  };
  return vscode.Disposable.from(
    item,
    checker.onDidCheck(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
