import * as vscode from 'vscode';
import { formatAge, formatBytes, formatTokens } from '../../core/wording/quantities';
import { LIVE_MS, type Run } from '../../core/views/run';
import { registerAll } from '../register-commands';
import type { RunStore } from './run-store';
import { revealSidePanel } from '../panel/side-panel';
import type { PanelTarget } from '../panel/panel-target';

const VIEW_ID = 'contextProfiler.runs';
/** Ages are shown to the minute. */
const REDRAW_MS = 30_000;

type Row = Run | 'more';

/** The panel's run. It has been read whole, so its title takes in a renaming in the middle of its file. */
type Shown = Partial<Pick<Run, 'file' | 'title'>>;

/** Lists this workspace's runs, newest first. */
export function registerRunsView(runs: RunStore, target: PanelTarget): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const rows = (): Row[] => [...(runs.list?.runs ?? []), ...(runs.list?.hasMore ? ['more' as const] : [])];
  const shown = (): Shown => {
    const state = target.trace?.state;
    const isWholeFile = state?.status === 'ready' && !state.trace.runs;
    return { file: target.trace?.file, title: isWholeFile ? state.trace.title : undefined };
  };
  const view = vscode.window.createTreeView<Row>(VIEW_ID, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: rows,
      getTreeItem: (row) => (row === 'more' ? moreItem() : runItem(row, shown())),
    },
  });
  let timer: NodeJS.Timeout | undefined;
  let lastShown = '';
  const redraw = (): void => {
    view.message = runs.failure;
    // With nothing to list, the view is hidden and leaves its room to the pictures.
    const hasRuns = rows().length > 0 || runs.failure !== undefined;
    void vscode.commands.executeCommand('setContext', 'contextProfiler.hasRuns', hasRuns);
    changed.fire();
  };
  const noteVisibility = (): void => {
    clearInterval(timer);
    if (view.visible) timer = setInterval(redraw, REDRAW_MS);
    runs.hold(view, view.visible);
  };
  noteVisibility();
  const commands = {
    refreshRuns: () => runs.refresh(),
    showOlderRuns: () => runs.showMore(),
    async showRun(file: string) {
      // Choosing the newest run is the way back to following whichever is newest.
      if (file === runs.list?.runs[0]?.file) target.followNewest();
      else target.choose(file);
      await revealSidePanel();
    },
    openRunFile: ({ file }: Run) => vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file)),
    copyRunPath: ({ file }: Run) => vscode.env.clipboard.writeText(file),
  };
  return vscode.Disposable.from(
    view,
    changed,
    view.onDidChangeVisibility(noteVisibility),
    runs.onDidChange(redraw),
    target.onDidChange(() => {
      if (lastShown !== JSON.stringify(shown())) changed.fire();
      lastShown = JSON.stringify(shown());
    }),
    registerAll(commands),
    new vscode.Disposable(() => clearInterval(timer)),
  );
}

function runItem(run: Run, shown: Shown): vscode.TreeItem {
  const { file, agent, modifiedMs, sizeBytes, inputTokens } = run;
  const isShown = file === shown.file;
  const title = (isShown && shown.title) || run.title;
  const isLive = Date.now() - modifiedMs < LIVE_MS;
  const size = inputTokens === null ? formatBytes(sizeBytes) : formatTokens(inputTokens);
  // A narrow list cuts a row's end, so the title comes after the figures.
  const label = [formatAge(Date.now() - modifiedMs), size, title].join(' · ');
  const tokens =
    inputTokens === null ? 'not at the end of the file' : `${formatTokens(inputTokens)} tokens, billed`;
  return {
    id: file,
    label,
    description: agent,
    // A plain string, so that a title is never taken for Markdown.
    tooltip: [
      title,
      `${agent}, ${new Date(modifiedMs).toLocaleString()}`,
      `Last window: ${tokens}`,
      `${file} (${formatBytes(sizeBytes)})`,
    ].join('\n'),
    iconPath: new vscode.ThemeIcon(
      isShown ? 'eye' : isLive ? 'circle-filled' : 'history',
      isLive ? new vscode.ThemeColor('charts.green') : undefined,
    ),
    contextValue: 'run',
    command: { command: 'contextProfiler.showRun', title: 'Show in the Panel', arguments: [file] },
    accessibilityInformation: { label: `${label}, ${agent}${isShown ? ', shown' : ''}` },
  };
}

function moreItem(): vscode.TreeItem {
  const title = 'Show older runs';
  return {
    label: title,
    iconPath: new vscode.ThemeIcon('ellipsis'),
    command: { command: 'contextProfiler.showOlderRuns', title },
  };
}
