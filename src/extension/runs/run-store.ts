import * as vscode from 'vscode';
import type { Run, RunList } from '../../core/views/run';
import { messageOf } from '../../protocol/rpc';
import type { EngineClient } from '../engine-client';
import { onSettingsChanged, runPlaces } from '../settings';

const PAGE_RUNS = 30;

/** This workspace's runs. It searches and watches only while someone holds it. */
export class RunStore implements vscode.Disposable {
  /** Undefined until the first search ends. */
  list: RunList | undefined;
  failure: string | undefined;
  private readonly holders = new Set<object>();
  private limit = PAGE_RUNS;
  private isSearching = false;
  private isOutOfDate = false;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly engine: EngineClient,
    private readonly storageUri: vscode.Uri | undefined,
  ) {
    const refresh = (): void => void this.refresh();
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      engine.onRunsChanged(refresh),
      onSettingsChanged(refresh),
      vscode.workspace.onDidChangeWorkspaceFolders(refresh),
      // Its watches are lost. A search that it stopped in is not repeated, since that may have been the cause.
      engine.onStopped(() => this.isSearching || refresh()),
      // Some file systems report no changes.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
    );
  }

  hold(holder: object, isHeld: boolean): void {
    const wasHeld = this.holders.size > 0;
    if (isHeld) this.holders.add(holder);
    else this.holders.delete(holder);
    if (!wasHeld) void this.refresh();
    else if (this.holders.size === 0 && this.engine.isRunning)
      this.engine.request('closeRuns', {}).catch(() => {});
  }

  showMore(): Promise<void> {
    this.limit *= 3;
    return this.refresh();
  }

  /** Changes that arrive meanwhile are read in one more pass. */
  async refresh(): Promise<void> {
    this.isOutOfDate = true;
    if (this.isSearching) return;
    this.isSearching = true;
    while (this.isOutOfDate && this.holders.size > 0) {
      this.isOutOfDate = false;
      await this.search();
    }
    this.isSearching = false;
  }

  /** For a command. It leaves nothing watched. */
  async newest(): Promise<Run[]> {
    const asker = {};
    this.holders.add(asker);
    await this.search();
    this.hold(asker, false);
    return this.list?.runs ?? [];
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async search(): Promise<void> {
    const before = JSON.stringify([this.list, this.failure]);
    try {
      const { runs, hasMore } = await this.engine.request('listRuns', {
        ...runPlaces(this.storageUri),
        limit: this.limit,
      });
      // The editor writes a drive letter in lower case, and a file must have one name to be one trace.
      this.list = { runs: runs.map((run) => ({ ...run, file: vscode.Uri.file(run.file).fsPath })), hasMore };
      this.failure = undefined;
    } catch (error) {
      this.failure = messageOf(error);
    }
    if (JSON.stringify([this.list, this.failure]) !== before) this.changed.fire();
  }
}
