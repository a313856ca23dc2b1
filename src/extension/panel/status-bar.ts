import * as vscode from 'vscode';
import { roomWords } from '../../core/wording/compaction';
import { formatShare, formatTokens } from '../../core/wording/quantities';
import type { CallView } from '../../core/views/call';
import { nearestCall } from '../../core/views/selection';
import { hasStatusItem } from '../settings';
import type { PanelTarget } from './panel-target';

/** Shows how full the window of the main thread's newest call is, whichever call is selected. */
export function registerStatusBar(target: PanelTarget): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('contextProfiler.fill', vscode.StatusBarAlignment.Right, 90);
  item.name = 'Context window';
  item.command = 'contextProfiler.panel.focus';
  let latestUpdate = 0;
  const update = async (): Promise<void> => {
    const thisUpdate = ++latestUpdate;
    const state = target.trace?.state;
    const call =
      state?.status === 'ready' && !state.trace.prompt
        ? await target.trace?.query('call', { at: nearestCall(state.trace) }).catch(() => undefined)
        : undefined;
    if (thisUpdate !== latestUpdate) return;
    if (!call || !hasStatusItem()) return item.hide();
    Object.assign(item, describe(call));
    item.show();
  };
  return vscode.Disposable.from(
    item,
    target.onDidChange(update),
    vscode.workspace.onDidChangeConfiguration(update),
  );
}

function describe(call: CallView): { text: string; tooltip: string } {
  const { inputTokens, basis, windowTokens, compactedTo, at, callCount } = call;
  if (compactedTo) {
    return {
      text: '$(layers) compacted',
      tooltip: 'The context window was compacted. Its size is unknown until the next call.',
    };
  }
  const tokens = formatTokens(inputTokens, basis);
  const fill = windowTokens
    ? ` / ${formatTokens(windowTokens)} (${formatShare(inputTokens / windowTokens)})`
    : '';
  const room = roomWords(call);
  return {
    text: `$(layers) ${tokens}${fill}${room ? ` · ${room.short}` : ''}`,
    tooltip: `Context window at call ${at.call + 1} of ${callCount}: ${tokens} tokens, ${basis}.${room ? ` ${room.full}` : ''}`,
  };
}
