import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const WALKTHROUGH = 'context-profiler.context-profiler#start';
/** A guess at how long the editor takes to register the extensions' walkthroughs, when it opens its first. */
const REGISTERING_MS = 700;

/** A newly installed editor shows its own walkthrough in place of one that it does not know yet, so this asks twice. */
export async function openWalkthrough(): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', WALKTHROUGH);
  await open();
  await sleep(REGISTERING_MS);
  await open();
}
