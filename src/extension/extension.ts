import type * as vscode from 'vscode';
import { registerAnthropicCount } from './anthropic-count';
import { registerCommands } from './commands';
import { EngineClient } from './engine-client';
import { registerInspector } from './inspector';
import { registerInspectorCommands } from './inspector-commands';
import { registerPrompts } from './prompts';
import { RunStore } from './run-store';
import { registerRunsView } from './runs-view';
import { registerSelectionCount } from './selection-count';
import { registerSidePanel } from './side-panel';
import { SourceOpener } from './source-opener';
import { registerStatusBar } from './status-bar';
import { Subject } from './subject';
import { registerTraceDiagnostics } from './trace-diagnostics';
import { TraceStore } from './trace-store';

export function activate(context: vscode.ExtensionContext): void {
  const engine = new EngineClient(context.extensionUri);
  const store = new TraceStore(engine, context.workspaceState);
  const runs = new RunStore(engine, context.storageUri);
  const subject = new Subject(store, engine, runs);
  const sources = new SourceOpener(engine);
  context.subscriptions.push(
    registerSidePanel(context, subject, sources),
    registerRunsView(runs, subject),
    registerInspector(context, store, sources, runs),
    registerInspectorCommands(store, subject, runs),
    registerSelectionCount(engine),
    registerAnthropicCount(context, engine, subject),
    registerStatusBar(subject),
    registerPrompts(context, subject),
    registerTraceDiagnostics(store),
    registerCommands(context.extensionUri, subject, runs),
    sources,
    subject,
    runs,
    store,
    engine,
  );
}
