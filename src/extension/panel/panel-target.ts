import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Run } from '../../core/views/run';
import { activeFile, isOpenInTab, onActiveFileChanged } from '../active-file';
import type { EngineClient } from '../engine-client';
import {
  isFollowing,
  nextState,
  restored,
  shownIn,
  type PanelEvent,
  type PanelFile,
  type PanelState,
} from './panel-state';
import type { RunStore } from '../runs/run-store';
import type { ShownTrace } from '../traces/shown-trace';
import type { Lease, TraceStore } from '../traces/trace-store';

const STATE_KEY = 'panel';
const POSSIBLE_TRACE_NAME = /\.(jsonl|ndjson|har|traj|json|log|txt)(\.gz|\.zst)?$/i;
const DATA_NAME = /\.(jsonl|ndjson|har)$/i;
/** Time for the next tab to prove a prompt file, so that the newest run does not flash up between two. A guess. */
const FALL_BACK_MS = 400;

interface Visibility {
  /** By the panel or the status bar. */
  isShown: boolean;
  isPanelVisible: boolean;
  followsRuns: boolean;
}

/** Feeds the editor's events to the panel's state machine, and holds the trace that it says to show. */
export class PanelTarget implements vscode.Disposable {
  /** Settles once it is known whether the active tab holds a trace. */
  tabFollowed: Promise<void>;
  private state: PanelState;
  private visibility: Visibility = { isShown: false, isPanelVisible: false, followsRuns: false };
  private promptStore: TraceStore | undefined;
  private earlierRuns: Run[] = [];
  private lease: Lease | undefined;
  private listening: vscode.Disposable | undefined;
  private fallBackTimer: NodeJS.Timeout | undefined;
  private readonly menuKeys = new Map<string, boolean>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable[];
  /** Another trace is shown, or the same one has changed. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly store: TraceStore,
    private readonly engine: EngineClient,
    private readonly runs: RunStore,
    private readonly memory: vscode.Memento,
  ) {
    this.state = restored(memory.get(STATE_KEY, {}), isOnDisk);
    this.subscriptions = [
      onActiveFileChanged(() => void (this.tabFollowed = this.followTab())),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.followTab()),
      runs.onDidChange(() => this.followRuns()),
      this.onDidChange(() => this.tellMenus()),
    ];
    this.tabFollowed = this.followTab();
    // Only open prompt files are checked.
    const { pinned } = this.state;
    if (pinned?.isPrompt)
      vscode.workspace.openTextDocument(pinned.file).then(undefined, () => this.pin(false));
  }

  get trace(): ShownTrace | undefined {
    return this.lease?.trace;
  }

  /** What the panel shows, or would show if it were open. */
  get panelFile(): PanelFile | undefined {
    return shownIn(this.state);
  }

  choose(file: string): void {
    this.dispatch({ type: 'chosen', file, activeFile: activeFile() });
  }

  /** For a trace that a command has just opened in a tab. */
  showOpened(file: string): void {
    this.dispatch({ type: 'opened', file });
    // The tab may have been closed before the command heard that it was open.
    if (!isOpenInTab(file)) this.tabFollowed = this.followTab();
  }

  followNewest(): void {
    this.dispatch({ type: 'followAsked', runs: this.runs.list?.runs ?? [], activeFile: activeFile() });
    this.trace?.showLatest();
  }

  pin(isPinned: boolean): void {
    this.dispatch({ type: isPinned ? 'pinned' : 'unpinned' });
  }

  /** No prompt file is shown before this, which must wait until they have been checked once. */
  usePromptStore(store: TraceStore): void {
    this.promptStore = store;
    this.settle();
  }

  /** A saved request is a prompt and a trace too, and as a trace it shows more. */
  async offerPrompt(file: string): Promise<void> {
    const isTrace = file.endsWith('.json') && (await this.isTrace(file));
    if (!isTrace && file === activeFile())
      this.dispatch({ type: 'tabOffered', panelFile: { file, isPrompt: true } });
  }

  /** Nothing is read or watched while no view shows it. */
  setVisibility(visibility: Visibility): void {
    this.visibility = visibility;
    this.settle();
    this.followRuns();
  }

  dispose(): void {
    clearTimeout(this.fallBackTimer);
    for (const disposable of [...this.subscriptions, this.listening, this.lease, this.changed])
      disposable?.dispose();
  }

  private dispatch(event: PanelEvent): void {
    if (event.type === 'tabOffered' || event.type === 'opened') clearTimeout(this.fallBackTimer);
    const before = JSON.stringify(this.state);
    this.state = nextState(this.state, event);
    if (JSON.stringify(this.state) !== before) void this.memory.update(STATE_KEY, this.state);
    this.settle();
  }

  /** Holds what is shown, and nothing else. */
  private settle(): void {
    const { isShown, isPanelVisible, followsRuns } = this.visibility;
    // The Runs view is hidden until there is a run, so a visible panel watches for the first.
    this.runs.hold(this, (isFollowing(this.state) && followsRuns) || isPanelVisible);
    const panelFile = isShown ? shownIn(this.state) : undefined;
    if (panelFile?.file === this.trace?.file) return this.tellMenus();
    const previous = [this.listening, this.lease];
    this.lease = panelFile && (panelFile.isPrompt ? this.promptStore : this.store)?.lease(panelFile.file);
    this.listening = this.lease?.trace.onDidChange(() => this.changed.fire());
    for (const disposable of previous) disposable?.dispose();
    this.changed.fire();
  }

  private tellMenus(): void {
    const keys = {
      hasTarget: this.trace !== undefined,
      isPinned: this.state.pinned !== undefined,
      isFollowing: isFollowing(this.state) && !this.trace?.isBehind,
    };
    for (const [key, value] of Object.entries(keys)) {
      if (this.menuKeys.get(key) === value) continue;
      this.menuKeys.set(key, value);
      void vscode.commands.executeCommand('setContext', `contextProfiler.${key}`, value);
    }
  }

  private async followTab(): Promise<void> {
    clearTimeout(this.fallBackTimer);
    const file = activeFile();
    this.dispatch({ type: 'tabActivated', file });
    const shown = shownIn(this.state);
    // A block's source may be in a sub-agent's file, which is still the same trace.
    if (shown && file !== undefined && this.trace?.files.includes(file))
      return this.dispatch({ type: 'tabOffered', panelFile: shown });
    const isTrace = file !== undefined && POSSIBLE_TRACE_NAME.test(file) && (await this.isTrace(file));
    if (file !== activeFile()) return;
    if (file !== undefined && isTrace) this.dispatch({ type: 'tabOffered', panelFile: { file } });
    else if (this.leavesTab(file)) {
      clearTimeout(this.fallBackTimer);
      this.fallBackTimer = setTimeout(() => this.dispatch({ type: 'tabLeft' }), FALL_BACK_MS);
    }
  }

  /** Plain data, and tabs with no file such as a preview, leave the panel on a tab for as long as that is open. */
  private leavesTab(activeTabFile: string | undefined): boolean {
    const { tab } = this.state;
    if (!tab || tab.file === activeTabFile) return false;
    return activeTabFile === undefined || DATA_NAME.test(activeTabFile) ? !isOpenInTab(tab.file) : true;
  }

  private followRuns(): void {
    const runs = this.runs.list?.runs;
    if (!runs || !this.visibility.followsRuns) return;
    const isStudied = this.visibility.isPanelVisible && this.trace?.selection?.call !== undefined;
    const { earlierRuns } = this;
    this.earlierRuns = runs;
    this.dispatch({ type: 'runsListed', runs, earlierRuns, isStudied });
  }

  private isTrace(file: string): Promise<boolean> {
    return this.engine.request('isTrace', { file }).catch(() => false);
  }
}

/** A session of a database is named `<database>#<session>`. */
function isOnDisk(file: string): boolean {
  return existsSync(file) || existsSync(file.replace(/#\w+$/, ''));
}
