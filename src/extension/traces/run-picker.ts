import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Runs } from '../../core/model/trace';
import { withoutIcons } from '../inert-text';
import type { ShownTrace } from './shown-trace';

/** Offers the runs of a file that holds several. */
export async function chooseRun(trace: ShownTrace): Promise<void> {
  const run = await pickAnother(trace.file, { shown: trace.selection?.run ?? 1, titles: trace.runTitles });
  if (run) trace.showRun(run);
}

/** The same, for the file that the trace is compared with. */
export async function chooseComparedRun(trace: ShownTrace): Promise<void> {
  const { runs } = await trace.comparedRun();
  const comparedRun = runs && (await pickAnother(trace.selection?.comparedFile ?? trace.file, runs));
  if (comparedRun) trace.choose({ comparedRun });
}

async function pickAnother(file: string, { shown, titles }: Runs): Promise<number | undefined> {
  const items = titles.map((title, index) => ({
    label: `Run ${index + 1}`,
    description: withoutIcons(title),
    iconPath: new vscode.ThemeIcon(index + 1 === shown ? 'check' : 'blank'),
    run: index + 1,
  }));
  const options = { title: `Runs in ${basename(file)}`, placeHolder: 'Search by number or task' };
  const chosen = await vscode.window.showQuickPick(items, { ...options, matchOnDescription: true });
  return chosen?.run === shown ? undefined : chosen?.run;
}
