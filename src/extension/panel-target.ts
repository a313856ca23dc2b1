import * as vscode from 'vscode';
import { runToFollow, type Run } from '../core/views/run';
import { activeFile, onActiveFileChanged } from './active-file';
import type { EngineClient } from './engine-client';
import type { RunStore } from './run-store';
import type { ShownTrace } from './shown-trace';
import type { Lease, TraceStore } from './trace-store';

/** Someone who opens one of these wants a picture, or the reason why there is none. */
const TRACE_NAME = /\.(jsonl|ndjson|har|traj)$/i;
/** Most of these are no traces, and are passed over without a word. */
const POSSIBLE_TRACE_NAME = /\.(json|log|txt)$/i;
/** Time for the next tab to prove a prompt file, so that the newest run does not flash up between two. */
const FALL_BACK_MS = 400;

/** Why a file is shown: it is in the active tab, the person chose it, or it is the newest run. */
type Reason = 'tab' | 'chosen' | 'newest';

interface Visibility {
  /** By the panel or the status bar. */
  isShown: boolean;
  isPanelVisible: boolean;
  followsRuns: boolean;
}

/** What the side panel and the status bar show: the active tab's trace or prompt, or else the newest run. */
export class PanelTarget implements vscode.Disposable {
  private wanted: { file: string; store: TraceStore } | undefined;
  private reason: Reason = 'newest';
  /** The tab that the person chose something else over. It is passed over until they come back to it. */
  private overruledFile: string | undefined;
  private isPinned = false;
  private visibility: Visibility = { isShown: true, isPanelVisible: false, followsRuns: false };
  private earlierRuns: Run[] = [];
  private lease: Lease | undefined;
  private listening: vscode.Disposable | undefined;
  private fallBackTimer: NodeJS.Timeout | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable[];
  /** Another trace is shown, or the same one has changed. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly store: TraceStore,
    private readonly engine: EngineClient,
    private readonly runs: RunStore,
  ) {
    this.subscriptions = [
      onActiveFileChanged(() => void this.followTab()),
      runs.onDidChange(() => this.followRuns()),
    ];
    void this.followTab();
  }

  get trace(): ShownTrace | undefined {
    return this.lease?.trace;
  }

  /** With `keepsFollowing`, a newer run takes its place. */
  choose(file: string, keepsFollowing = false): void {
    this.overruledFile = activeFile();
    this.want(file, keepsFollowing ? 'newest' : 'chosen');
  }

  followNewest(): void {
    this.pin(false, false);
    const [newest] = this.runs.list?.runs ?? [];
    this.overruledFile = activeFile();
    this.reason = 'newest';
    if (newest) this.want(newest.file, 'newest');
    else this.settle();
  }

  /** A saved request is a prompt and a trace too, and as a trace it shows more. */
  async offerPrompt(file: string, store: TraceStore): Promise<void> {
    if (this.isPinned || file === this.overruledFile) return;
    const isTrace = file.endsWith('.json') && (await this.isTrace(file));
    if (!isTrace && file === activeFile() && !this.isPinned) this.want(file, 'tab', store);
  }

  pin(isPinned: boolean, followsTab = true): void {
    this.isPinned = isPinned;
    void vscode.commands.executeCommand('setContext', 'contextProfiler.isPinned', isPinned);
    this.settle();
    if (followsTab) void this.followTab().then(() => this.followRuns());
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

  private want(file: string, reason: Reason, store = this.store): void {
    clearTimeout(this.fallBackTimer);
    this.wanted = { file, store };
    this.reason = reason;
    this.settle();
  }

  /** Holds what is wanted and shown, and nothing else. */
  private settle(): void {
    const isFollowing = this.reason === 'newest' && !this.isPinned;
    void vscode.commands.executeCommand('setContext', 'contextProfiler.isFollowing', isFollowing);
    // The Runs view is hidden until there is a run, so a visible panel watches for the first.
    this.runs.hold(this, (isFollowing && this.visibility.followsRuns) || this.visibility.isPanelVisible);
    const wanted = this.visibility.isShown ? this.wanted : undefined;
    if (wanted?.file === this.trace?.file) return;
    void vscode.commands.executeCommand('setContext', 'contextProfiler.hasTarget', wanted !== undefined);
    const previous = [this.listening, this.lease];
    this.lease = wanted?.store.lease(wanted.file);
    this.listening = this.lease?.trace.onDidChange(() => this.changed.fire());
    for (const disposable of previous) disposable?.dispose();
    this.changed.fire();
  }

  private async followTab(): Promise<void> {
    clearTimeout(this.fallBackTimer);
    const file = activeFile();
    this.overruledFile = undefined;
    // A block's source may open in a sub-agent's file or in a document of ours, which is still the same trace.
    const isSource = file === undefined ? hasActiveTab() : this.trace?.files.includes(file);
    if (this.isPinned || isSource) return;
    const isTrace =
      file !== undefined &&
      (TRACE_NAME.test(file) || (POSSIBLE_TRACE_NAME.test(file) && (await this.isTrace(file))));
    if (file !== activeFile() || this.isPinned) return;
    if (isTrace) this.want(file, 'tab');
    else if (this.reason === 'tab' && file !== this.wanted?.file)
      this.fallBackTimer = setTimeout(() => this.fallBack(), FALL_BACK_MS);
  }

  /** Where there is no run, what was shown stays. */
  private fallBack(): void {
    this.reason = 'newest';
    this.settle();
    this.followRuns();
  }

  private followRuns(): void {
    const runs = this.runs.list?.runs ?? [];
    const next = runToFollow(runs, this.wanted?.file, this.earlierRuns);
    // Someone who studies an earlier call is not moved on.
    const isStudied =
      this.visibility.isPanelVisible &&
      this.trace?.selection?.call !== undefined &&
      runs.some(({ file }) => file === this.trace?.file);
    this.earlierRuns = runs;
    if (next && this.reason === 'newest' && !this.isPinned && !isStudied && this.visibility.followsRuns)
      this.want(next.file, 'newest');
  }

  private isTrace(file: string): Promise<boolean> {
    return this.engine.request('isTrace', { file }).catch(() => false);
  }
}

function hasActiveTab(): boolean {
  return vscode.window.tabGroups.activeTabGroup.activeTab !== undefined;
}
