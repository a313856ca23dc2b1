import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ExportChoice } from '../../core/views/export';
import type { AnthropicAccess, CountResult } from '../../core/views/counting';
import type { CallRef } from '../../core/model/finding';
import type { QueryName, QueryParams, QueryResult } from '../../core/views/queries';
import type { Policy } from '../../core/views/replay';
import { LIVE_MS } from '../../core/views/run';
import type { RunSummary } from '../../core/views/summary';
import { isLatestCall, nearestCall } from '../../core/views/selection';
import type { OpenedTrace } from '../../protocol/engine';
import { messageOf } from '../../protocol/rpc';
import type { AskedBlock, ViewState } from '../../protocol/view';
import type { EngineClient } from '../engine-client';
import { settingsOrigin } from '../settings';

/** Where a view stands. With no `call`, the thread's newest is followed. */
export interface Position {
  /** From 1, in a file that holds several. */
  run?: number;
  thread: number;
  call?: number;
  tab?: string;
  offeredPolicy?: Policy;
}

/** What is kept between reloads. */
export interface Selection extends Position {
  askedBlock?: AskedBlock;
  comparedFile?: string;
  comparedRun?: number;
  /** Where the trace's other inspectors stand, by their editor column. */
  parked?: Record<number, Position>;
}

/** A trace that the editor shows: how far it has been read, and which call is selected. */
export class ShownTrace implements vscode.Disposable {
  private opened: OpenedTrace | undefined;
  private failure: string | undefined;
  private share = 0;
  private reading: vscode.CancellationTokenSource | undefined;
  private isOutOfDate = false;
  private liveTimer: NodeJS.Timeout | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    readonly file: string,
    private readonly engine: EngineClient,
    public selection: Selection | undefined,
  ) {
    void this.refresh();
  }

  get files(): string[] {
    return this.opened?.files ?? [this.file];
  }

  get runTitles(): string[] {
    return this.opened?.runTitles ?? [];
  }

  get showsCopies(): boolean {
    return this.opened?.showsCopies ?? false;
  }

  /** The selected call is not the main thread's newest. */
  get isBehind(): boolean {
    const view = this.opened?.view;
    return view !== undefined && !isLatestCall(view, nearestCall(view, this.selection));
  }

  get state(): ViewState {
    return this.stateAt(this.selection);
  }

  stateAt(position: Position | undefined): ViewState {
    if (this.failure !== undefined) return { status: 'failed', message: this.failure };
    if (!this.opened) return { status: 'loading', fileName: basename(this.file), share: this.share };
    const { view, revision, activeMs } = this.opened;
    return {
      status: 'ready',
      trace: view,
      revision,
      at: nearestCall(view, position),
      tab: position?.tab,
      offeredPolicy: position?.offeredPolicy,
      askedBlock: this.selection?.askedBlock,
      comparedFile: this.selection?.comparedFile,
      comparedRun: this.selection?.comparedRun,
      isLive: Date.now() - activeMs < LIVE_MS,
    };
  }

  /** Reads what is new. Changes that arrive meanwhile are read in one more pass. */
  async refresh(): Promise<void> {
    this.isOutOfDate = true;
    if (this.reading) return;
    const reading = (this.reading = new vscode.CancellationTokenSource());
    while (this.isOutOfDate && !reading.token.isCancellationRequested) {
      this.isOutOfDate = false;
      await this.read(reading.token);
    }
    if (this.reading === reading) this.reading = undefined;
    reading.dispose();
  }

  retry(): void {
    // The file may no longer hold the run that was chosen.
    if (this.selection?.run) this.selection = { thread: 0 };
    this.failure = undefined;
    this.share = 0;
    this.changed.fire();
    void this.refresh();
  }

  /** Stops reading and watching, until `retry`. */
  cancel(): void {
    this.release();
    this.fail('Reading was cancelled.');
  }

  fail(message: string): void {
    this.opened = undefined;
    this.failure = message.replaceAll(this.file, basename(this.file));
    this.changed.fire();
  }

  noteProgress(share: number): void {
    this.share = share;
    if (!this.opened) this.changed.fire();
  }

  /** Selecting a thread's last call goes back to following it. */
  select({ thread, call }: CallRef): void {
    const callCount = this.opened?.view.threads.find(({ index }) => index === thread)?.callCount ?? 0;
    this.choose({ thread, call: call >= callCount - 1 ? undefined : call });
  }

  showLatest(): void {
    if (this.selection) this.choose({ thread: 0, call: undefined });
  }

  showRun(run: number): void {
    this.choose({ run, thread: 0, call: undefined });
    void this.refresh();
  }

  choose(choice: Partial<Selection>): void {
    this.selection = { thread: 0, ...this.selection, ...choice };
    this.changed.fire();
  }

  comparedRun(): Promise<RunSummary> {
    const file = this.selection?.comparedFile ?? this.file;
    return this.engine.request('summarize', {
      file,
      run: this.selection?.comparedRun,
      ...settingsOrigin(this.file),
    });
  }

  export(choice: ExportChoice, target: string): Promise<void> {
    return this.engine.request('exportTrace', { file: this.file, choice, target });
  }

  query<Name extends QueryName>(name: Name, params: QueryParams<Name>): Promise<QueryResult<Name>> {
    return this.engine.request('query', { file: this.file, name, params }) as Promise<QueryResult<Name>>;
  }

  /** Sends the call's window to Anthropic. */
  async count(at: CallRef, access: AnthropicAccess, token: vscode.CancellationToken): Promise<CountResult> {
    const result = await this.engine.request('countCall', { file: this.file, at, access }, token);
    await this.refresh();
    return result;
  }

  dispose(): void {
    this.release();
    this.changed.dispose();
  }

  private async read(token: vscode.CancellationToken): Promise<void> {
    try {
      const opened = await this.engine.request(
        'openTrace',
        { file: this.file, run: this.selection?.run, ...settingsOrigin(this.file) },
        token,
      );
      const isKnown = opened.revision === this.opened?.revision && !this.opened.areFindingsBehind;
      if (token.isCancellationRequested || isKnown) return;
      this.opened = opened;
      this.failure = undefined;
      clearTimeout(this.liveTimer);
      this.liveTimer = setTimeout(() => this.changed.fire(), LIVE_MS);
      this.changed.fire();
    } catch (error) {
      if (!token.isCancellationRequested) this.fail(messageOf(error));
    }
  }

  private release(): void {
    this.reading?.cancel();
    this.reading = undefined;
    clearTimeout(this.liveTimer);
    // If the engine dies first, the trace is closed all the same.
    if (this.engine.isRunning) this.engine.request('closeTrace', { file: this.file }).catch(() => {});
  }
}
