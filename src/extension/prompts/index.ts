import * as vscode from 'vscode';
import { activeFile, onActiveFileChanged } from '../active-file';
import type { PromptTargetOf } from '../counting/anthropic-count';
import { EngineClient } from '../engine-client';
import type { PanelTarget } from '../panel/panel-target';
import type { LensStore } from '../profile/lens-store';
import { registerLenses } from '../profile/lenses';
import { TraceStore } from '../traces/trace-store';
import { PromptChecker } from './checker';
import { registerPromptCommands } from './commands';
import { promptTargets } from './count-target';
import { registerPromptDiagnostics } from './diagnostics';
import { registerPrefixMarks } from './marks';
import { registerSizes } from './sizes';
import { registerPromptStatus } from './status';

/** All that the editor does for prompt files. */
export function registerPrompts(
  { extensionUri, workspaceState }: vscode.ExtensionContext,
  target: PanelTarget,
  lenses: LensStore,
): vscode.Disposable & { countTargetOf: PromptTargetOf } {
  const engine = new EngineClient(extensionUri, 'prompts');
  const store = new TraceStore(engine, workspaceState);
  const checker = new PromptChecker(engine);
  const follow = (): void => {
    const file = activeFile();
    if (file !== undefined && checker.viewOf(file)) void target.offerPrompt(file);
  };
  const update = (): void => {
    for (const shown of store.traces) void shown.refresh();
    target.usePromptStore(store);
    follow();
  };
  const tellMenus = (): unknown =>
    vscode.commands.executeCommand('setContext', 'contextProfiler.showsPrompt', store.traces.length > 0);
  const disposable = vscode.Disposable.from(
    registerPromptDiagnostics(checker, engine),
    registerSizes(checker),
    registerLenses(lenses, checker),
    registerPrefixMarks(checker),
    registerPromptStatus(checker),
    registerPromptCommands({ extensionUri, engine, checker, target }),
    checker.onDidCheck(update),
    onActiveFileChanged(follow),
    target.onDidChange(tellMenus),
    checker,
    store,
    engine,
  );
  return Object.assign(disposable, { countTargetOf: promptTargets(checker, engine) });
}
