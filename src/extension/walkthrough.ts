import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const WALKTHROUGH = 'context-profiler.context-profiler#start';
/** Together a little over the five seconds that the editor allows itself to register a walkthrough. */
const [MOST_TRIES, PAUSE_MS] = [12, 500];

/** A new editor shows its own walkthrough in place of one that it has not registered yet, so this asks again. */
export async function openWalkthrough(): Promise<void> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', WALKTHROUGH);
    await sleep(PAUSE_MS);
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    // A walkthrough's tab has no input. With any other, the person has moved on.
    if (!tab || tab.input || tab.label.includes('Context Profiler')) return;
  }
}
