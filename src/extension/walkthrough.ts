import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const WALKTHROUGH = 'context-profiler.context-profiler#start';
const TAB_LABEL = 'Context Profiler';
/** Guesses. The editor registers the extensions' walkthroughs when it opens its first, which takes under a second at rest. */
const PAUSE_MS = 700;
const MOST_ASKS = 8;

/** A newly installed editor shows its own walkthrough in place of one that it does not know yet, so this asks until it shows. */
export async function openWalkthrough(): Promise<void> {
  const { tabGroups } = vscode.window;
  let hasShown = false;
  const look = (): void => {
    const tab = tabGroups.activeTabGroup.activeTab;
    hasShown ||= tab !== undefined && tab.input === undefined && tab.label.includes(TAB_LABEL);
  };
  const listening = tabGroups.onDidChangeTabs(look);
  for (let count = 0; count < MOST_ASKS; count++) {
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', WALKTHROUGH);
    await sleep(PAUSE_MS);
    look();
    if (hasShown) break;
  }
  listening.dispose();
}
