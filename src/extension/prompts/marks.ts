import * as vscode from 'vscode';
import type { PromptFileView } from '../../core/views/prompts';
import type { PromptChecker } from './checker';
import { rangeOf } from './diagnostics';
import { showsSizes } from './sizes';

/** Draws a dashed line above the value at which a stable prefix ends, or becomes unknown. */
export function registerPrefixMarks(checker: PromptChecker): vscode.Disposable {
  const color = new vscode.ThemeColor('editorCodeLens.foreground');
  const type = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: color,
    borderStyle: 'dashed',
    borderWidth: '1px 0 0 0',
    after: { color, fontStyle: 'italic', margin: '0 0 0 2em' },
  });
  const marksOf = ({ prefixEnds }: PromptFileView): vscode.DecorationOptions[] =>
    prefixEnds.map((end) => ({
      range: new vscode.Range(rangeOf(end).start, rangeOf(end).start),
      renderOptions: {
        after: { contentText: end.label },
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
