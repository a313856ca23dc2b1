import * as vscode from 'vscode';
import { chooseTrace } from '../runs/choose-trace';
import { exportReport } from '../export-command';
import { inspect } from './inspector';
import { registerAll } from '../register-commands';
import type { RunStore } from '../runs/run-store';
import type { PanelTarget } from '../panel/panel-target';
import type { TraceStore } from '../traces/trace-store';

/** Each takes the file that a menu names, or else the panel's trace, or else asks for one. */
export function registerInspectorCommands(
  store: TraceStore,
  target: PanelTarget,
  runs: RunStore,
): vscode.Disposable {
  const onTrace =
    (run: (uri: vscode.Uri, selected: unknown) => Thenable<unknown>) =>
    async (named: unknown, selected: unknown): Promise<void> => {
      if (!uriOf(named)) await target.tabFollowed;
      const uri = uriOf(named) ?? shownRun(target) ?? (await chooseTrace('Choose a run', runs));
      if (uri) await run(uri, selected);
    };
  return registerAll({
    inspect: onTrace(inspect),
    compare: onTrace((uri, selected) => compare(store, runs, uri, selected)),
    export: onTrace((uri) => store.holding(uri, exportReport)),
  });
}

function shownRun({ panelFile }: PanelTarget): vscode.Uri | undefined {
  return panelFile && !panelFile.isPrompt ? vscode.Uri.file(panelFile.file) : undefined;
}

/** A menu on a file passes its address, and a menu on a run in the Runs view passes the run. */
function uriOf(named: unknown): vscode.Uri | undefined {
  if (named instanceof vscode.Uri) return named;
  const { file } = Object(named) as { file?: unknown };
  return typeof file === 'string' ? vscode.Uri.file(file) : undefined;
}

async function compare(store: TraceStore, runs: RunStore, uri: vscode.Uri, selected: unknown): Promise<void> {
  const pair = Array.isArray(selected) && selected.length === 2 ? selected.map(uriOf) : undefined;
  const [first = uri, second] = pair ?? [
    uri,
    await chooseTrace('Choose the run to compare with', runs, uri.fsPath),
  ];
  if (!second) return;
  await store.holding(first, (trace) => {
    trace.choose({ tab: 'compare', comparedFile: second.fsPath, comparedRun: undefined });
    return inspect(first);
  });
}
