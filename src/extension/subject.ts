import * as vscode from 'vscode';
import { activeFile, onActiveFileChanged } from './active-file';
import type { EngineClient } from './engine-client';
import type { ShownTrace } from './shown-trace';
import type { Lease, TraceStore } from './trace-store';

/** Someone who opens one of these wants a picture, or the reason why there is none. */
const TRACE_NAME = /\.(jsonl|ndjson|har|traj)$/i;
/** Most of these are no traces, and are passed over without a word. */
const POSSIBLE_TRACE_NAME = /\.(json|log|txt)$/i;

/** What the side panel and the status bar show: the trace that was last in the active tab, unless one is pinned. */
export class Subject implements vscode.Disposable {
  private lease: Lease | undefined;
  private listening: vscode.Disposable | undefined;
  private isPinned = false;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly following = onActiveFileChanged(() => void this.follow());
  /** Another trace is shown, or the same one has changed. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly store: TraceStore,
    private readonly engine: EngineClient,
  ) {
    void this.follow();
  }

  get trace(): ShownTrace | undefined {
    return this.lease?.trace;
  }

  show(file: string, store = this.store): void {
    if (file === this.trace?.file) return;
    const previous = [this.listening, this.lease];
    this.lease = store.lease(file);
    this.listening = this.lease.trace.onDidChange(() => this.changed.fire());
    for (const disposable of previous) disposable?.dispose();
    this.changed.fire();
  }

  /** A saved request is a prompt and a trace too, and as a trace it shows more. */
  async offerPrompt(file: string, store: TraceStore): Promise<void> {
    if (this.isPinned || file === this.trace?.file) return;
    const isTrace =
      file.endsWith('.json') && (await this.engine.request('isTrace', { file }).catch(() => false));
    if (!isTrace && file === activeFile() && !this.isPinned) this.show(file, store);
  }

  pin(isPinned: boolean): void {
    this.isPinned = isPinned;
    void vscode.commands.executeCommand('setContext', 'contextProfiler.isPinned', isPinned);
    void this.follow();
  }

  dispose(): void {
    for (const disposable of [this.following, this.listening, this.lease, this.changed])
      disposable?.dispose();
  }

  private async follow(): Promise<void> {
    const file = activeFile();
    // Opening a block's source may show a sub-agent's file, which is still the same trace.
    if (this.isPinned || file === undefined || this.trace?.files.includes(file)) return;
    const isTrace =
      TRACE_NAME.test(file) ||
      (POSSIBLE_TRACE_NAME.test(file) && (await this.engine.request('isTrace', { file }).catch(() => false)));
    if (isTrace && file === activeFile() && !this.isPinned) this.show(file);
  }
}
