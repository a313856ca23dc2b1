import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const WALKTHROUGH = 'context-profiler.context-profiler#start';
/** A guess at how long the editor takes to register the extensions' walkthroughs, when it opens its first. */
const REGISTERING_MS = 700;

/**
 * A newly installed editor shows its own walkthrough in place of one that it does not know yet, so this asks twice,
 * unless the person has closed it meanwhile.
 */
export async function openWalkthrough(): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', WALKTHROUGH);
  let isClosed = false;
  // The editor's own pages have no input.
  const listening = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
    isClosed ||= closed.some(({ input }) => input === undefined);
  });
  await open();
  await sleep(REGISTERING_MS);
  listening.dispose();
  if (!isClosed) await open();
}
