import * as vscode from 'vscode';
import { InputError } from '../../core/basics/input-error';
import type { HostApi, HostEvents, ViewAction, ViewState } from '../../protocol/view';
import { dismissRule } from '../rule-choices';
import { chooseComparedRun, chooseRun } from './run-picker';
import type { Position, ShownTrace } from './shown-trace';
import type { SourceOpener } from './source-opener';
import { peerOf } from '../webview-page';
import { openWalkthrough } from '../walkthrough';

/** What a webview shows. The side panel's trace changes; an inspector's does not. */
export interface ViewTarget {
  readonly trace: ShownTrace | undefined;
  readonly onDidChange: vscode.Event<void>;
  /** Of an inspector that stands at another call than the panel. */
  readonly ownPosition?: Position | undefined;
  /** Called before the view selects anything. */
  lead?(): void;
}

export interface BridgeOptions {
  target: ViewTarget;
  sources: SourceOpener;
  /** Where source lines open. */
  sourceColumn: vscode.ViewColumn;
}

const ACTIONS: Record<ViewAction, (trace: ShownTrace | undefined) => unknown> = {
  cancel: (trace) => trace?.cancel(),
  retry: (trace) => trace?.retry(),
  chooseTrace: () => vscode.commands.executeCommand('contextProfiler.openTrace'),
  chooseRun: (trace) => trace && chooseRun(trace),
  chooseComparedRun: (trace) => trace && chooseComparedRun(trace),
  openExample: () => vscode.commands.executeCommand('contextProfiler.openExample'),
  openWalkthrough,
  inspect: (trace) => runOn(trace, 'inspect'),
  compare: (trace) => runOn(trace, 'compare'),
  export: (trace) => runOn(trace, 'export'),
};

function runOn(trace: ShownTrace | undefined, command: string): Thenable<unknown> {
  return vscode.commands.executeCommand(`contextProfiler.${command}`, trace && vscode.Uri.file(trace.file));
}

/** Answers a webview's requests, and tells it when its target changes. */
export function bridge(
  webview: vscode.Webview,
  { target, sources, sourceColumn }: BridgeOptions,
): vscode.Disposable {
  const view = peerOf<HostEvents>(webview);
  const state = (): ViewState =>
    target.trace?.stateAt(target.ownPosition ?? target.trace.selection) ?? { status: 'empty' };
  const trace = (): ShownTrace => {
    if (!target.trace) throw new InputError('No trace is open.');
    return target.trace;
  };
  const led = (): ShownTrace => {
    target.lead?.();
    return trace();
  };
  view.serve<HostApi>({
    state,
    query: ({ name, params }) => trace().query(name, params as never),
    selectCall: (at) => led().select(at),
    selectTab: ({ tab, offeredPolicy }) => led().choose({ tab: String(tab), offeredPolicy }),
    comparedRun: () => trace().comparedRun(),
    choosePrompt: async (choice) => vscode.commands.executeCommand('contextProfiler.choosePrompt', choice),
    openSource: (place) => sources.open(trace(), place, sourceColumn),
    dismissRule: ({ quote, isTracked }) => dismissRule(String(quote), isTracked === true),
    apply: async (change) => vscode.commands.executeCommand('contextProfiler.applyChange', change),
    copy: async ({ text }) => vscode.env.clipboard.writeText(text),
    async act({ action }) {
      if (Object.hasOwn(ACTIONS, action)) await ACTIONS[action](target.trace);
    },
  });
  view.connection.listen();
  return vscode.Disposable.from(
    target.onDidChange(() => view.emit('state', state())),
    view.connection,
  );
}
