import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ShownTrace } from './shown-trace';

/** Offers the runs of a file that holds several. */
export async function chooseRun(trace: ShownTrace): Promise<void> {
  const shown = trace.selection?.run ?? 1;
  const items = trace.runTitles.map((title, index) => ({
    label: `Run ${index + 1}`,
    // The list would draw an icon for `$(name)`.
    description: title.replaceAll('$(', '\\$('),
    iconPath: new vscode.ThemeIcon(index + 1 === shown ? 'check' : 'blank'),
    run: index + 1,
  }));
  const options = { title: `Runs in ${basename(trace.file)}`, placeHolder: 'Search by number or task' };
  const chosen = await vscode.window.showQuickPick(items, { ...options, matchOnDescription: true });
  if (chosen && chosen.run !== shown) trace.showRun(chosen.run);
}
