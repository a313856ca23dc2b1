import * as vscode from 'vscode';
import { ENGINE_STOPPED, type EngineClient } from '../engine-client';
import { onSettingsChanged } from '../settings';
import { ShownTrace, type Selection } from './shown-trace';

const SELECTIONS_KEY = 'selections';
const MOST_SAVED_SELECTIONS = 30;

/** A hold on a trace. The trace is freed when its last lease ends. */
export interface Lease extends vscode.Disposable {
  trace: ShownTrace;
}

/** One `ShownTrace` for each file, however many views show it. */
export class TraceStore implements vscode.Disposable {
  private readonly held = new Map<string, { trace: ShownTrace; leaseCount: number }>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  /** A trace has changed, or has been opened or freed. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly engine: EngineClient,
    private readonly memory: vscode.Memento,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      engine.onProgress(({ file, share }) => this.held.get(file)?.trace.noteProgress(share)),
      engine.onChanged(({ file }) => this.held.get(file)?.trace.refresh()),
      engine.onStopped(() => this.traces.forEach((trace) => trace.fail(ENGINE_STOPPED))),
      onSettingsChanged(() => this.traces.forEach((trace) => void trace.refresh())),
    );
  }

  get traces(): ShownTrace[] {
    return [...this.held.values()].map(({ trace }) => trace);
  }

  lease(file: string): Lease {
    const entry = this.held.get(file) ?? { trace: this.open(file), leaseCount: 0 };
    this.held.set(file, entry);
    entry.leaseCount++;
    const ending = new vscode.Disposable(() => {
      if (--entry.leaseCount > 0) return;
      this.held.delete(file);
      entry.trace.dispose();
      this.changed.fire();
    });
    return { trace: entry.trace, dispose: () => ending.dispose() };
  }

  /** Holds a trace for as long as `use` takes. */
  async holding(uri: vscode.Uri, use: (trace: ShownTrace) => Thenable<unknown>): Promise<void> {
    const lease = this.lease(uri.fsPath);
    try {
      await use(lease.trace);
    } finally {
      lease.dispose();
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private open(file: string): ShownTrace {
    let saved = new Map(this.savedSelections()).get(file);
    const trace = new ShownTrace(file, this.engine, saved);
    trace.onDidChange(() => {
      if (trace.selection && trace.selection !== saved) this.saveSelection(file, (saved = trace.selection));
      this.changed.fire();
    });
    return trace;
  }

  private savedSelections(): [file: string, Selection][] {
    return this.memory.get(SELECTIONS_KEY, []);
  }

  private saveSelection(file: string, selection: Selection): void {
    const others = this.savedSelections().filter(([savedFile]) => savedFile !== file);
    void this.memory.update(SELECTIONS_KEY, [...others, [file, selection]].slice(-MOST_SAVED_SELECTIONS));
  }
}
