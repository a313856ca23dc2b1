import type * as vscode from 'vscode';
import { registerAnthropicCount } from './counting/anthropic-count';
import { registerApplyCommands } from './apply-commands';
import { registerCommands } from './commands';
import { EngineClient } from './engine-client';
import { registerInspector } from './inspector/inspector';
import { registerInspectorCommands } from './inspector/inspector-commands';
import { registerProfile } from './profile';
import { LensStore } from './profile/lens-store';
import { registerPrompts } from './prompts';
import { registerRuleChoices } from './rule-choices';
import { RunStore } from './runs/run-store';
import { registerRunsView } from './runs/runs-view';
import { registerSelectionCount } from './counting/selection-count';
import { registerSidePanel } from './panel/side-panel';
import { SourceOpener } from './traces/source-opener';
import { registerStatusBar } from './panel/status-bar';
import { PanelTarget } from './panel/panel-target';
import { registerTraceDiagnostics } from './traces/trace-diagnostics';
import { TraceStore } from './traces/trace-store';

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(registerRuleChoices(context.workspaceState));
  const engine = new EngineClient(context.extensionUri);
  const store = new TraceStore(engine, context.workspaceState);
  const runs = new RunStore(engine, context.storageUri);
  const target = new PanelTarget(store, engine, runs, context.workspaceState);
  const sources = new SourceOpener(engine);
  const lenses = new LensStore(context);
  const prompts = registerPrompts(context, target, lenses);
  context.subscriptions.push(
    registerSidePanel(context, target, sources),
    registerRunsView(runs, target),
    registerInspector(context, store, sources),
    registerProfile(context, store, lenses),
    registerInspectorCommands(store, target, runs),
    registerApplyCommands(engine),
    registerSelectionCount(engine),
    registerAnthropicCount(context, engine, target, prompts.countTargetOf),
    registerStatusBar(target),
    prompts,
    registerTraceDiagnostics(store),
    registerCommands(context.extensionUri, target, runs),
    lenses,
    sources,
    target,
    runs,
    store,
    engine,
  );
}
